//! Work on all cores.

use std::cell::Cell;
use std::num::NonZero;
use std::sync::{Mutex, OnceLock, PoisonError, mpsc};
use std::thread::{Scope, ScopedJoinHandle};
use std::{panic, thread};

use crate::compiler::lists::CollectVec;

/// Compilers recurse as deep as a shader nests, and unoptimised frames are large.
const STACK_BYTES: usize = 64 << 20;

static JOB_SERVER: OnceLock<jobserver::Client> = OnceLock::new();

thread_local! {
    static HAS_LARGE_STACK: Cell<bool> = const { Cell::new(false) };
    /// How many cores this thread leaves to other work that runs at the same time.
    static CORES_TAKEN: Cell<usize> = const { Cell::new(0) };
}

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

fn free_cores() -> usize {
    cores().saturating_sub(CORES_TAKEN.get()).max(1)
}

pub(crate) fn compiler_thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

/// Runs `work` on a thread that can compile by itself. Steps with one item then start no further thread.
pub fn with_large_stack<U: Send>(work: impl FnOnce() -> U + Send) -> U {
    let (mut work, mut result) = (Some(work), None);
    run_with_large_stack(&mut || result = work.take().map(|work| work()));
    result.expect("it has run once")
}

fn run_with_large_stack(work: &mut (dyn FnMut() + Send)) {
    let has_run =
        !HAS_LARGE_STACK.get() && thread::scope(|scope| start(scope, Box::new(&mut *work)).map(join).is_some());
    // A system that has no thread to spare may still have stack enough.
    if !has_run {
        work();
    }
}

fn start<'s>(scope: &'s Scope<'s, '_>, work: Box<dyn FnOnce() + Send + 's>) -> Option<ScopedJoinHandle<'s, ()>> {
    let marked = || {
        HAS_LARGE_STACK.set(true);
        work();
    };
    compiler_thread().spawn_scoped(scope, marked).ok()
}

fn join(thread: ScopedJoinHandle<'_, ()>) {
    thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
}

/// Applies `work` to each item, on all cores. The results are in the items' order.
pub fn parallel_map<T: Send, U: Send>(items: Vec<T>, work: impl Fn(T) -> U + Sync) -> Vec<U> {
    let mut results = items.iter().map(|_| None).collect_vec();
    let workers = if items.len() > 1 { free_cores().min(items.len()) } else { items.len() };
    let queue = Mutex::new(items.into_iter().zip(&mut results));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    run_on_threads(workers, &|| {
        while let Some((item, result)) = next() {
            *result = Some(work(item));
        }
    });
    results.into_iter().flatten().collect_vec()
}

/// Runs `main` and `other` at once, if there is a core for each. `other` leaves one core to `main`.
pub fn side_by_side(main: &mut (dyn FnMut() + Send), other: &mut (dyn FnMut() + Send)) {
    let both: Vec<(&mut (dyn FnMut() + Send), usize)> = vec![(main, 0), (other, 1)];
    parallel_map(both, |(work, taken)| {
        let before = CORES_TAKEN.replace(taken);
        work();
        CORES_TAKEN.set(before);
    });
}

/// [`parallel_map`] for items that are each too little work to be worth a thread.
pub fn map_in_chunks<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let chunks = parallel_map(items.chunks(32).collect_vec(), |chunk| chunk.iter().map(&work).collect_vec());
    chunks.into_iter().flatten().collect_vec()
}

fn run_on_threads(count: usize, work: &(dyn Fn() + Sync)) {
    if count == 0 {
        return;
    }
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
    run_with_large_stack(&mut || {
        thread::scope(|scope| {
            let others = (1..count).map_while(|_| start(scope, Box::new(|| worker(false)))).collect_vec();
            worker(true);
            for thread in others {
                join(thread);
            }
        });
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_beside_the_main_work_leaves_it_a_core() {
        let (mut for_main, mut for_other) = (0, 0);
        side_by_side(&mut || for_main = free_cores(), &mut || for_other = free_cores());
        assert_eq!((for_main, for_other), (cores(), (cores() - 1).max(1)));
        assert_eq!(free_cores(), cores());
    }
}
