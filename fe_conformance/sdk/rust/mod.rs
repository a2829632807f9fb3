//! The adapter's side of the protocol. It needs only the crate `serde_json`.
#![allow(dead_code, unused_imports)]

mod hosts;
mod json;
mod probe;
mod source;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard};

pub use hosts::{Clock, Store};
pub use json::{from_base64, little_endian, to_base64, FromJson, IntoJson};
pub use serde_json::{json, Value};
pub use source::{Geometry, Source};

/// A typed error, one of those that the operation's spec lists. A panic is a crash.
#[derive(Debug)]
pub struct Rejected {
    pub kind: String,
    pub message: String,
    pub details: Value,
}

impl Rejected {
    pub fn new(kind: &str, message: impl ToString) -> Self {
        Self { kind: kind.into(), message: message.to_string(), details: Value::Null }
    }
}

/// One life of one instance of the engine. A clone is a handle to the same one.
#[derive(Clone)]
pub struct Session {
    pub profile: String,
    pub params: Value,
    /// The case's folder, if the suite has one. It is empty at first, and outlives restarts.
    pub directory: std::path::PathBuf,
    pub kept: Value,
    pub clock: Clock,
    pub store: Store,
    pub harness: Harness,
}

/// The part of a session that any thread may use.
#[derive(Clone)]
pub struct Harness {
    link: Arc<Mutex<Link>>,
    effects: Arc<Mutex<Vec<Value>>>,
}

impl Harness {
    /// Records a call on the platform, such as `json!(["fetch"])`.
    pub fn effect(&self, effect: Value) {
        lock(&self.effects).push(effect);
    }

    /// Tells the harness where this step stands, and blocks until it answers.
    pub fn pause(&self, place: Value) -> Value {
        self.reply("paused", place);
        let answer = lock(&self.link).read();
        answer.unwrap_or_else(|| std::process::exit(1))["args"].take()
    }

    fn reply(&self, key: &str, value: Value) {
        let (mut link, effects) = (lock(&self.link), std::mem::take(&mut *lock(&self.effects)));
        let mut line = format!("{{\"id\":{}", link.id).into_bytes();
        let effects = if effects.is_empty() { Value::Null } else { Value::Array(effects) };
        for (key, value) in [(key, value), ("effects", effects)].iter().filter(|(_, it)| !it.is_null()) {
            write!(line, ",\"{key}\":").unwrap();
            serde_json::to_writer(&mut line, value).unwrap();
        }
        line.push(b'}');
        link.write(line);
    }
}

/// A panic in the engine is reported like any other fault, so it must not poison what the loop needs.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

struct Link {
    requests: Box<dyn BufRead + Send>,
    replies: Box<dyn Write + Send>,
    id: u64,
}

impl Link {
    fn open() -> Self {
        let port = match std::env::var("FE_CONFORMANCE_PORT") {
            Ok(port) => port,
            Err(_) => return Self { requests: Box::new(BufReader::new(std::io::stdin())), replies: replies(), id: 0 },
        };
        let socket = TcpStream::connect(format!("127.0.0.1:{port}")).expect("the harness is listening");
        socket.set_nodelay(true).unwrap();
        let requests = Box::new(BufReader::new(socket.try_clone().unwrap()));
        let mut link = Self { requests, replies: Box::new(socket), id: 0 };
        link.write(std::env::var("FE_CONFORMANCE_TOKEN").unwrap_or_default().into_bytes());
        link
    }

    fn read(&mut self) -> Option<Value> {
        let mut line = String::new();
        self.requests.read_line(&mut line).ok().filter(|&count| count > 0)?;
        let request: Value = serde_json::from_str(&line).expect("a request is JSON");
        self.id = request["id"].as_u64()?;
        Some(request)
    }

    fn write(&mut self, mut line: Vec<u8>) {
        line.push(b'\n');
        if self.replies.write_all(&line).and_then(|_| self.replies.flush()).is_err() {
            std::process::exit(1);
        }
    }
}

/// Takes over standard output, so that `println!` goes to the log.
#[cfg(unix)]
fn replies() -> Box<dyn Write + Send> {
    extern "C" {
        fn dup2(old: i32, new: i32) -> i32;
    }
    // The harness's watch on file calls never stops a write to this descriptor.
    const UNWATCHED: i32 = 197;
    unsafe {
        assert!(dup2(1, UNWATCHED) == UNWATCHED && dup2(2, 1) == 1);
        Box::new(<std::fs::File as std::os::unix::io::FromRawFd>::from_raw_fd(UNWATCHED))
    }
}

#[cfg(not(unix))]
fn replies() -> Box<dyn Write + Send> {
    Box::new(std::io::stdout())
}

/// What a suite's generated stubs make of an adapter.
pub trait Served {
    /// None for an operation that a host carries out.
    fn serve(&mut self, op: &str, args: &mut Value) -> Option<Result<Value, Rejected>>;
    fn stop(self: Box<Self>);
}

/// One suite's claim, and how to start an instance of it.
pub struct Plug {
    pub claim: Value,
    pub start: fn(Session) -> Box<dyn Served>,
}

/// Answers the harness until it goes. Give one plug a suite, or several whose profiles differ.
pub fn serve(mut plugs: Vec<Plug>) {
    let link = Arc::new(Mutex::new(Link::open()));
    let mut harness = Harness { link: link.clone(), effects: Default::default() };
    let mut running: Option<(Session, Box<dyn Served>)> = None;
    loop {
        let mut request = match lock(&link).read() {
            Some(request) => request,
            None => break,
        };
        let (mut args, op) = (request["args"].take(), request["op"].as_str().unwrap_or_default());
        if op == "hello" {
            plugs.extend(args["suites"].get(probe::NAME).map(|_| probe::plug()));
            let claims: Vec<_> = plugs.iter().map(|plug| &plug.claim).collect();
            lock(&link).write(json!({"protocol": 1, "claims": claims}).to_string().into_bytes());
            continue;
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            if op != "begin" {
                let (session, adapter) = running.as_mut().expect("an instance is running");
                return adapter.serve(op, &mut args).unwrap_or_else(|| Ok(hosts::serve(session, op, &args)));
            }
            if let Some((_, adapter)) = running.take() {
                adapter.stop();
            }
            // A new list, so that whatever the last instance still does reaches no reply.
            harness.effects = Default::default();
            let session = hosts::begin(&args, &harness);
            running = Some((session.clone(), (chosen(&plugs, &args).start)(session)));
            Ok(Value::Null)
        }));
        match outcome {
            Ok(Ok(result)) => harness.reply("result", result),
            Ok(Err(it)) => harness.reply("error", json!({"type": it.kind, "message": it.message, "details": it.details})),
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
                harness.reply("error", json!({"type": "uncaught", "message": format!("panic: {}", text.unwrap_or(""))}))
            }
        }
    }
    if let Some((_, adapter)) = running {
        adapter.stop();
    }
}

/// As in the harness, a claim that names the profile wins over a claim of all.
fn chosen<'a>(plugs: &'a [Plug], begin: &Value) -> &'a Plug {
    let of_suite = || plugs.iter().filter(|plug| plug.claim["suite"] == begin["suite"]);
    let named = of_suite().find(|plug| plug.claim["profiles"].as_array().map_or(false, |it| it.contains(&begin["profile"])));
    named.or_else(|| of_suite().find(|plug| plug.claim["profiles"].is_null())).expect("the suite was claimed")
}
