//! Work on all cores.

use std::num::NonZero;
use std::sync::{Mutex, OnceLock, PoisonError, mpsc};
use std::{panic, thread};

/// Compilers recurse as deep as a shader nests, and unoptimised frames are large.
const STACK_BYTES: usize = 64 << 20;

static JOB_SERVER: OnceLock<jobserver::Client> = OnceLock::new();

/// From now on, more than one thread or compiler works only as far as the Cargo or Make that runs this process allows.
///
/// # Safety
/// The process must not have closed the file descriptors that it inherited.
pub unsafe fn follow_job_server() {
    // SAFETY: the caller's promise.
    if let Ok(server) = unsafe { jobserver::Client::from_env_ext(true) }.client {
        let _ = JOB_SERVER.set(server);
    }
}

pub(crate) fn cores() -> usize {
    // Asking reads several files on Linux.
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| thread::available_parallelism().map_or(1, NonZero::get))
}

pub(crate) fn compiler_thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

/// Applies `work` to each item, on all cores. The results are in the items' order.
pub fn parallel_map<T: Send, U: Send>(items: Vec<T>, work: impl Fn(T) -> U + Sync) -> Vec<U> {
    let mut results: Vec<Option<U>> = items.iter().map(|_| None).collect();
    let workers = if items.len() > 1 { cores().min(items.len()) } else { items.len() };
    let queue = Mutex::new(items.into_iter().zip(&mut results));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    run_on_threads(workers, &|| {
        while let Some((item, result)) = next() {
            *result = Some(work(item));
        }
    });
    results.into_iter().flatten().collect()
}

/// [`parallel_map`] for items that are each too little work to be worth a thread.
pub fn map_in_chunks<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let chunks = parallel_map(items.chunks(32).collect(), |chunk| chunk.iter().map(&work).collect::<Vec<_>>());
    chunks.into_iter().flatten().collect()
}

fn run_on_threads(count: usize, work: &(dyn Fn() + Sync)) {
    // Each thread but the first waits for a token. Once one has run out of work, no more are needed.
    let (sender, tokens) = mpsc::channel();
    let supplier = JOB_SERVER
        .get()
        .filter(|_| count > 1)
        .and_then(|server| server.clone().into_helper_thread(move |token| _ = sender.send(token)).ok());
    let needs_token = supplier.is_some();
    for _ in 1..count {
        if let Some(supplier) = &supplier {
            supplier.request_token();
        }
    }
    let (supplier, tokens) = (Mutex::new(supplier), Mutex::new(tokens));
    let worker = |is_first: bool| {
        let token = (needs_token && !is_first).then(|| tokens.lock().unwrap_or_else(PoisonError::into_inner).recv());
        if !matches!(token, Some(Err(_))) {
            let result = panic::catch_unwind(panic::AssertUnwindSafe(work));
            supplier.lock().unwrap_or_else(PoisonError::into_inner).take();
            result.unwrap_or_else(|payload| panic::resume_unwind(payload));
        }
    };
    thread::scope(|scope| {
        let start = |index| compiler_thread().spawn_scoped(scope, move || worker(index == 0)).ok();
        let threads: Vec<_> = (0..count).map_while(start).collect();
        if threads.is_empty() {
            work();
        }
        for thread in threads {
            thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
        }
    });
}
