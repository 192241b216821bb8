//! How long another process has worked. The time that it waits for a busy processor does not count.
//!
//! Only Linux tells that without a further library. Elsewhere all time counts.

use std::fs;
use std::time::{Duration, Instant};

use crate::compiler::lists::CollectVec;

/// The unit of the times in `/proc`.
const TICK: Duration = Duration::from_millis(10);

pub(super) struct WorkClock {
    process: u32,
    /// When it was last read, and the processor time then.
    last: (Instant, Duration),
    worked: Duration,
}

#[derive(Default)]
struct Sample {
    processor_time: Duration,
    /// It could run if the system let it. Otherwise it hangs, which counts as work.
    is_ready: bool,
}

impl WorkClock {
    pub fn start(process: u32) -> Self {
        Self { process, last: (Instant::now(), sample(process).processor_time), worked: Duration::ZERO }
    }

    pub fn read(&mut self) -> Duration {
        let Sample { processor_time, is_ready } = sample(self.process);
        let (then, before) = std::mem::replace(&mut self.last, (Instant::now(), processor_time));
        self.worked += if is_ready { processor_time.saturating_sub(before) } else { then.elapsed() };
        self.worked
    }
}

/// Of a process with its threads and children, since a compiler may be behind a script.
fn sample(process: u32) -> Sample {
    let mut all = Sample::default();
    for thread in fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten() {
        let read = |name: &str| fs::read_to_string(thread.path().join(name)).unwrap_or_default();
        let status = read("stat");
        // The fields after the name are the state and, ten further on, the times of the user and of the system.
        let fields = status.rsplit(')').next().unwrap_or_default().split_whitespace().collect_vec();
        all.is_ready |= matches!(fields.first(), Some(&("R" | "D" | "T")));
        all.processor_time += TICK * fields.iter().skip(11).take(2).flat_map(|ticks| ticks.parse::<u32>()).sum::<u32>();
        for child in read("children").split_whitespace().flat_map(str::parse).map(sample) {
            all.is_ready |= child.is_ready;
            all.processor_time += child.processor_time;
        }
    }
    all
}
