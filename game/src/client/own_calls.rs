//! A user's own calls on the server.

use hitreg_net::{Call, MAX_PENDING_CALLS, Outbox, SendError};

use super::driver::Client;
use crate::protocol::{Ending, Picture, ServerStub};

/// Reliable calls that wait for the next command, since the server checks a frame against the commands around it.
#[derive(Default)]
pub(super) struct OwnCalls {
    calls: Vec<Call>,
    /// The frame that the latest was made in.
    picture: Option<Picture>,
}

impl OwnCalls {
    pub(super) fn take(&mut self) -> Vec<Call> {
        std::mem::take(self).calls
    }
}

/// Give a client to the stub of an [`rpc!`](hitreg_net::rpc) of your own, and the call goes to the server's
/// [`GameMode::on_call`](crate::GameMode::on_call). A reliable one names the frame that is on the screen.
impl Outbox for Client {
    fn send(&mut self, call: Call) -> Result<(), SendError> {
        let picture = self.picture(self.opts_out).filter(|_| call.is_reliable());
        let Some(picture) = picture else { return self.connection.send(call) };
        if self.own_calls.calls.len() >= MAX_PENDING_CALLS {
            self.end(Ending::Closed);
            return Err(SendError::Overflow);
        }
        if self.own_calls.picture.replace(picture) != Some(picture) {
            ServerStub(&mut self.own_calls.calls).frame(picture)?;
        }
        self.own_calls.calls.send(call)
    }
}
