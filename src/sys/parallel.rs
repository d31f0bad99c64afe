//! Work on every core, with results in order.

use std::num::NonZero;
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result};

/// How far a thread may run ahead, which bounds memory.
const RESULTS_AHEAD: usize = 16;

/// Each thread makes a `worker` of its own. `take` gets what they make of each item.
pub fn in_order<'a, Item: Sync, Made: Send, Worker: FnMut(&'a Item) -> Made>(
    items: &'a [Item],
    worker: impl Fn() -> Result<Worker> + Sync,
    mut take: impl FnMut(&'a Item, Made) -> Result<()>,
) -> Result<()> {
    let threads =
        if items.len() > 1 { thread::available_parallelism().map_or(1, NonZero::get).min(items.len()) } else { 1 };
    if threads == 1 {
        let mut work = worker()?;
        return items.iter().try_for_each(|item| take(item, work(item)));
    }
    thread::scope(|scope| {
        let start = |first: usize| {
            let ((sender, receiver), worker) = (mpsc::sync_channel(RESULTS_AHEAD), &worker);
            scope.spawn(move || match worker() {
                Ok(mut work) => items[first..].iter().step_by(threads).all(|item| sender.send(Ok(work(item))).is_ok()),
                Err(error) => sender.send(Err(error)).is_ok(),
            });
            receiver
        };
        let receivers = Vec::from_iter((0..threads).map(start));
        let mut turns = items.iter().zip(receivers.iter().cycle());
        turns.try_for_each(|(item, receiver)| take(item, receiver.recv().context("a thread has crashed")??))
    })
}
