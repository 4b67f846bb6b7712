//! Why a connection ended, or never began.

use std::fmt;
use std::net::SocketAddr;

use quinn_proto::{ConnectionError, TransportErrorCode, VarInt};

const WRONG_SECRET: VarInt = VarInt::from_u32(1);
const FULL: VarInt = VarInt::from_u32(2);
/// The TLS alert for a certificate that the pin refused.
const ACCESS_DENIED: u8 = 49;
/// In characters.
const MAX_REASON: usize = 200;

/// Why a client's connection ended.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum QuicError {
    /// The server's certificate is not the pinned one.
    #[error(
        "the server's fingerprint is not the one given; a server that keeps no certificate has a new one at each start"
    )]
    WrongFingerprint,
    /// The server wants another join secret.
    #[error("the server refused the join secret")]
    WrongSecret,
    /// The server has no room.
    #[error("the server is full")]
    Full,
    /// Nothing was heard for too long.
    #[error("the server does not answer")]
    TimedOut,
    /// One of the two ends closed it.
    #[error("the connection was closed")]
    Closed,
    /// QUIC or TLS failed, for this reason.
    #[error("the connection failed: {0}")]
    Protocol(String),
}

/// A client who tried to join a server, and did not. It displays as the cause, in the server's words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TurnedAway {
    /// Where it seemed to be. That of a first datagram can be forged.
    pub address: SocketAddr,
    /// Why.
    pub cause: QuicError,
}

impl fmt::Display for TurnedAway {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.cause.for_server())
    }
}

impl QuicError {
    pub(super) fn of(error: ConnectionError) -> Self {
        match error {
            ConnectionError::TransportError(error) if error.code == TransportErrorCode::crypto(ACCESS_DENIED) => {
                Self::WrongFingerprint
            }
            ConnectionError::ConnectionClosed(close)
                if close.error_code == TransportErrorCode::crypto(ACCESS_DENIED) =>
            {
                Self::WrongFingerprint
            }
            ConnectionError::ApplicationClosed(close) if close.error_code == WRONG_SECRET => Self::WrongSecret,
            ConnectionError::ApplicationClosed(close) if close.error_code == FULL => Self::Full,
            ConnectionError::ConnectionClosed(close) if close.error_code == TransportErrorCode::CONNECTION_REFUSED => {
                Self::Full
            }
            ConnectionError::ApplicationClosed(_) | ConnectionError::LocallyClosed | ConnectionError::Reset => {
                Self::Closed
            }
            ConnectionError::TimedOut => Self::TimedOut,
            // It can hold text of the peer's own.
            other => Self::Protocol(other.to_string().chars().take(MAX_REASON).flat_map(char::escape_debug).collect()),
        }
    }

    /// What the peer is told.
    pub(super) fn code(&self) -> VarInt {
        match self {
            Self::WrongSecret => WRONG_SECRET,
            Self::Full => FULL,
            _ => VarInt::from_u32(0),
        }
    }

    /// In a server's words, about its client.
    pub(super) fn for_server(&self) -> String {
        match self {
            Self::WrongFingerprint => "it expects another fingerprint".to_owned(),
            Self::WrongSecret => "its join secret is wrong".to_owned(),
            Self::TimedOut => "it fell silent".to_owned(),
            Self::Closed => "it closed the connection".to_owned(),
            Self::Full | Self::Protocol(_) => self.to_string(),
        }
    }
}
