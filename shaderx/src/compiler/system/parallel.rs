//! Work on all cores.

use std::num::NonZero;
use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

/// Compilers recurse as deep as a shader nests, and unoptimised frames are large.
const STACK_BYTES: usize = 64 << 20;

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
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

fn run_on_threads(count: usize, work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        let threads: Vec<_> = (0..count).filter_map(|_| compiler_thread().spawn_scoped(scope, work).ok()).collect();
        if threads.is_empty() {
            work();
        }
        for thread in threads {
            thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
        }
    });
}
