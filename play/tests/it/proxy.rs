//! A link to the server that misbehaves on demand.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

/// What happens to a POST.
#[derive(Clone, Copy)]
pub(crate) enum Fault {
    None,
    /// It is carried out, and the connection closes in place of the reply.
    DropReply,
    /// It is carried out, and the reply never comes.
    StallReply,
    /// It never arrives.
    StallRequest,
}

#[derive(Default)]
struct Rules {
    target: String,
    faults: VecDeque<Fault>,
    muted: bool,
}

pub(crate) struct Proxy {
    pub(crate) url: String,
    rules: Arc<Mutex<Rules>>,
}

impl Proxy {
    pub(crate) fn to(address: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            rules: Arc::default(),
        };
        proxy.redirect(address);
        let rules = Arc::clone(&proxy.rules);
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let rules = Arc::clone(&rules);
                thread::spawn(move || relay(client, &rules));
            }
        });
        proxy
    }

    pub(crate) fn redirect(&self, address: &str) {
        self.rules.lock().unwrap().target = address.to_owned();
    }

    /// Sets the fates of the next POSTs.
    pub(crate) fn schedule(&self, faults: &[Fault]) {
        self.rules.lock().unwrap().faults.extend(faults);
    }

    pub(crate) fn faults_left(&self) -> usize {
        self.rules.lock().unwrap().faults.len()
    }

    /// Lets no new event stream through.
    pub(crate) fn mute_events(&self) {
        self.rules.lock().unwrap().muted = true;
    }
}

fn relay(mut client: TcpStream, rules: &Mutex<Rules>) -> io::Result<u64> {
    let mut line = Vec::new();
    while !line.ends_with(b"\n") {
        let mut byte = [0];
        client.read_exact(&mut byte)?;
        line.extend(byte);
    }
    let (target, fault) = {
        let mut rules = rules.lock().unwrap();
        let fault = match String::from_utf8_lossy(&line) {
            line if line.starts_with("POST") => rules.faults.pop_front(),
            line => (rules.muted && line.contains("/events")).then_some(Fault::StallRequest),
        };
        (rules.target.clone(), fault.unwrap_or(Fault::None))
    };
    if let Fault::StallRequest = fault {
        return io::copy(&mut client, &mut io::sink());
    }
    let mut server = TcpStream::connect(target)?;
    server.set_nodelay(true)?;
    server.write_all(&line)?;
    let (mut from, mut to) = (client.try_clone()?, server.try_clone()?);
    thread::spawn(move || {
        io::copy(&mut from, &mut to).ok();
        to.shutdown(Shutdown::Both)
    });
    let passed = match fault {
        Fault::DropReply => server.read_exact(&mut [0]).map(|()| 0),
        Fault::StallReply => io::copy(&mut server, &mut io::sink()),
        _ => io::copy(&mut server, &mut client),
    };
    client.shutdown(Shutdown::Both).and(passed)
}
