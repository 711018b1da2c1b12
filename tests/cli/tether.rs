//! Tells when a process has ended, on any system and with no process id: it holds a connection for as long as it lives.

use std::io::{ErrorKind, Read};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use crate::sandbox::wait_until;

pub struct Tether {
    listener: TcpListener,
    connection: Option<TcpStream>,
}

impl Tether {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self { listener, connection: None }
    }

    /// For `node -e`. It ignores SIGTERM, and ends by itself only once the test lets go.
    pub fn script(&self) -> String {
        let port = self.listener.local_addr().unwrap().port();
        format!("process.on('SIGTERM', Boolean); require('net').connect({port}, '127.0.0.1').resume()")
    }

    pub fn wait_until_held(&mut self) {
        wait_until("the process connected", || {
            self.connection = self.listener.accept().ok().map(|(connection, _)| connection);
            self.connection.is_some()
        });
    }

    pub fn wait_until_released(self) {
        let mut connection = self.connection.unwrap();
        connection.set_nonblocking(false).unwrap();
        connection.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let read = connection.read(&mut [0]).map_err(|error| error.kind());
        assert!(matches!(read, Ok(0) | Err(ErrorKind::ConnectionReset)), "the process lives on: {read:?}");
    }
}
