//! The contents of a buffer, on their way back from the GPU.

use std::fmt;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};

use super::release;
use super::wgpu::{self, BufferUsages};

/// What a buffer holds after the commands that were submitted so far. [`wait`](Self::wait) for it, or `.await` it.
///
/// Only a browser lets other work go on meanwhile: elsewhere `.await` blocks as `wait` does.
#[derive(Debug)]
#[must_use = "call `wait`, or `.await` it"]
pub struct Readback<T> {
    device: wgpu::Device,
    mappable: wgpu::Buffer,
    mapping: Arc<Mutex<Mapping>>,
    /// The number of elements, for `decode`.
    len: usize,
    decode: fn(&[u8], usize) -> T,
}

#[derive(Debug, Default)]
struct Mapping {
    outcome: Option<Result<(), wgpu::BufferAsyncError>>,
    waker: Option<Waker>,
}

/// Why a buffer could not be read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ReadError {
    /// The device did not finish its work.
    Device(String),
    /// The buffer could not be mapped, as when the device is lost.
    Mapping,
    /// [`Readback::wait`] was called in a browser, which cannot block.
    WouldBlock,
}

impl<T> Readback<T> {
    pub(super) fn start(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        source: &wgpu::Buffer,
        len: usize,
        decode: fn(&[u8], usize) -> T,
    ) -> Self {
        let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let mut mappable = source.clone();
        if !source.usage().contains(BufferUsages::MAP_READ) || source.size() == 0 {
            mappable = device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("readback"),
                // wgpu maps no empty range.
                size: source.size().max(wgpu::COPY_BUFFER_ALIGNMENT),
                usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            });
            if source.size() > 0 {
                encoder.copy_buffer_to_buffer(source, 0, &mappable, 0, source.size());
            }
        }
        queue.submit([encoder.finish()]);

        let mapping = Arc::<Mutex<Mapping>>::default();
        let shared = Arc::clone(&mapping);
        mappable.map_async(wgpu::MapMode::Read, .., move |outcome| {
            let mut mapping = lock(&shared);
            mapping.outcome = Some(outcome);
            if let Some(waker) = mapping.waker.take() {
                waker.wake();
            }
        });
        Self { device: device.clone(), mappable, mapping, len, decode }
    }

    /// Blocks until the GPU is done.
    ///
    /// # Errors
    /// If the device is lost, and in a browser.
    pub fn wait(self) -> Result<T, ReadError> {
        loop {
            match self.advance(Waker::noop()) {
                Poll::Ready(contents) => return contents,
                Poll::Pending if cfg!(target_family = "wasm") => return Err(ReadError::WouldBlock),
                // Another thread has polled the device, and is about to report the mapping.
                Poll::Pending => std::thread::yield_now(),
            }
        }
    }

    fn advance(&self, waker: &Waker) -> Poll<Result<T, ReadError>> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| ReadError::Device(error.to_string()))?;
        let mut mapping = lock(&self.mapping);
        let Some(outcome) = mapping.outcome.take() else {
            mapping.waker = Some(waker.clone());
            return Poll::Pending;
        };
        outcome.map_err(|_| ReadError::Mapping)?;
        let view = release::mapped(self.mappable.get_mapped_range(..));
        let contents = view.map(|bytes| (self.decode)(&bytes, self.len));
        self.mappable.unmap();
        Poll::Ready(contents.ok_or(ReadError::Mapping))
    }
}

fn lock(mapping: &Mutex<Mapping>) -> MutexGuard<'_, Mapping> {
    mapping.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Future for Readback<T> {
    type Output = Result<T, ReadError>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        self.advance(context.waker())
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Device(reason) => write!(f, "the device did not finish its work: {reason}"),
            Self::Mapping => f.write_str("the buffer could not be mapped"),
            Self::WouldBlock => f.write_str("a browser cannot wait for the GPU: use `.await`"),
        }
    }
}

impl std::error::Error for ReadError {}
