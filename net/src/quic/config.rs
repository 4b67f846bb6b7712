//! TLS and QUIC settings for both ends.

use std::io;
use std::sync::Arc;

use quinn_proto::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn_proto::{ClientConfig, ServerConfig, TransportConfig, VarInt};
use rustls::sign::SingleCertAndKey;

use super::certificate::Certificate;
use super::congestion::WideWindow;
use super::identity::{Fingerprint, NAME, Pin, provider};

/// Longer than the stalls of a mobile link.
const IDLE_TIMEOUT_MS: u32 = 15_000;
/// About one flush. When it is full the oldest datagram makes way, where quinn's default would queue 1 MiB.
const SEND_BUFFER_BYTES: usize = 16 * 1024;
const RECEIVE_BUFFER_BYTES: usize = 256 * 1024;

fn transport() -> Arc<TransportConfig> {
    let mut config = TransportConfig::default();
    config
        .congestion_controller_factory(Arc::new(WideWindow))
        .datagram_send_buffer_size(SEND_BUFFER_BYTES)
        .datagram_receive_buffer_size(Some(RECEIVE_BUFFER_BYTES))
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_TIMEOUT_MS).into()))
        .mtu_discovery_config(None)
        // The one stream carries the join secret.
        .max_concurrent_uni_streams(VarInt::from_u32(1))
        .max_concurrent_bidi_streams(VarInt::from_u32(0))
        .receive_window(VarInt::from_u32(1024));
    Arc::new(config)
}

pub(super) fn server(certificate: &Certificate) -> io::Result<ServerConfig> {
    let mut tls = rustls::ServerConfig::builder_with_provider(Arc::new(provider()))
        .with_protocol_versions(&[&rustls::version::TLS13])
        .map_err(io::Error::other)?
        .with_no_client_auth()
        .with_cert_resolver(Arc::new(SingleCertAndKey::from(Arc::clone(&certificate.key))));
    tls.alpn_protocols = vec![NAME.into()];
    let mut config = ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls).map_err(io::Error::other)?));
    config.transport_config(transport()).incoming_buffer_size(8 * 1024);
    Ok(config)
}

pub(super) fn client(fingerprint: Fingerprint) -> io::Result<ClientConfig> {
    let provider = provider();
    let pin = Pin(fingerprint, provider.signature_verification_algorithms);
    let mut tls = rustls::ClientConfig::builder_with_provider(Arc::new(provider))
        .with_protocol_versions(&[&rustls::version::TLS13])
        .map_err(io::Error::other)?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(pin))
        .with_no_client_auth();
    tls.alpn_protocols = vec![NAME.into()];
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).map_err(io::Error::other)?));
    config.transport_config(transport());
    Ok(config)
}
