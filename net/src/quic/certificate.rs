//! A server's certificate and key.

use std::sync::Arc;
use std::{fmt, io};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;

use super::identity::{Fingerprint, NAME, provider};

/// A server's certificate and private key. A server that keeps it keeps its [`Fingerprint`] across restarts.
///
/// Clients trust only the fingerprint, so its names and dates do not matter.
pub struct Certificate {
    pub(super) key: Arc<CertifiedKey>,
    pub(super) fingerprint: Fingerprint,
    pem: String,
}

impl fmt::Debug for Certificate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Certificate").field("fingerprint", &self.fingerprint).finish_non_exhaustive()
    }
}

impl Certificate {
    /// A new one, which signs itself.
    pub fn generate() -> io::Result<Self> {
        let made = rcgen::generate_simple_self_signed([NAME.to_owned()]).map_err(io::Error::other)?;
        Self::from_pem(&(made.cert.pem() + &made.signing_key.serialize_pem()))
    }

    /// Reads the first certificate and the first private key in PEM text.
    pub fn from_pem(pem: &str) -> io::Result<Self> {
        let invalid = |what: &str, cause: &dyn fmt::Display| {
            io::Error::new(io::ErrorKind::InvalidData, format!("{what}: {cause}"))
        };
        let certificate = CertificateDer::from_pem_slice(pem.as_bytes())
            .map_err(|cause| invalid("it needs a certificate in PEM", &cause))?;
        let key = PrivateKeyDer::from_pem_slice(pem.as_bytes())
            .map_err(|cause| invalid("it needs a private key in PEM, with no password", &cause))?;
        let fingerprint = Fingerprint::of(&certificate);
        let key = CertifiedKey::from_der(vec![certificate], key, &provider())
            .map_err(|cause| invalid("its key and certificate are broken, or do not belong together", &cause))?;
        Ok(Self { key: Arc::new(key), fingerprint, pem: pem.to_owned() })
    }

    /// Both as PEM text. Whoever reads this can pose as the server.
    pub fn pem(&self) -> &str {
        &self.pem
    }
}
