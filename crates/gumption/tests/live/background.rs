//! Coroutines that await work done elsewhere.

use std::{
    future::poll_fn,
    sync::mpsc::{self, Receiver, Sender},
    task::Poll,
    thread,
};

use gumption::{
    Cancellation,
    Status::{self, Failure, Running, Success},
};
use tokio::{runtime, sync::oneshot};

use crate::world::{Run, behavior_with, ms};

/// The test's end of a job on a thread, which blocks until it is given its answer.
struct Job {
    cancellation: Cancellation,
    answer: Sender<&'static str>,
    /// Gets whether the thread found itself cancelled when it had the answer.
    ended: Receiver<bool>,
}

/// An agent that says its job's answer, and each job as it starts.
fn on_threads() -> (Run, Receiver<Job>) {
    let (started, jobs) = mpsc::channel();
    let behavior = behavior_with("think", |registry| {
        registry.bind("think").coroutine(move |co| {
            let started = started.clone();
            let job = co.thread(move |cancellation| {
                let ((answer, answers), (end, ended)) = (mpsc::channel(), mpsc::channel());
                started.send(Job { cancellation: cancellation.clone(), answer, ended }).unwrap();
                let answer = answers.recv().unwrap();
                _ = end.send(cancellation.is_cancelled());
                answer
            });
            async move { job.await.map(|answer| co.with(|world| world.say(answer))) }
        });
    });
    (Run::new(&behavior), jobs)
}

fn finish(run: &mut Run) -> Status {
    loop {
        match run.tick(0) {
            Running => thread::yield_now(),
            finished => return finished,
        }
    }
}

#[test]
fn a_cancelled_threads_late_result_is_not_the_next_runs() {
    let (mut run, jobs) = on_threads();
    run.tick(1);
    let first = jobs.recv().unwrap();
    assert!(!first.cancellation.is_cancelled());
    run.reset();
    run.tick(1);
    let second = jobs.recv().unwrap();

    first.answer.send("stale").unwrap();
    assert_eq!(first.ended.recv(), Ok(true));
    assert_eq!(run.tick(1), Running);
    second.answer.send("fresh").unwrap();
    assert_eq!(finish(&mut run), Success);
    assert_eq!((second.ended.recv(), run.world.calls().as_str()), (Ok(false), "fresh"));
}

#[test]
fn a_plain_drop_trips_the_token_but_that_of_a_copy_does_not() {
    let (mut run, jobs) = on_threads();
    run.tick(1);
    let job = jobs.recv().unwrap();
    drop(run.clone());
    assert!(!job.cancellation.is_cancelled());
    drop(run);
    job.answer.send("unwanted").unwrap();
    assert_eq!(job.ended.recv(), Ok(true));
}

#[test]
fn a_thread_that_panics_fails_the_action() {
    let (mut run, jobs) = on_threads();
    run.tick(1);
    drop(jobs.recv());
    assert_eq!(finish(&mut run), Failure);
    assert_eq!(run.agent.failure().unwrap().1, "its thread panicked");
}

#[test]
fn a_tokio_task_is_awaited_and_cancelled() {
    let runtime = runtime::Builder::new_current_thread().build().unwrap();
    let (handle, (started, jobs)) = (runtime.handle().clone(), mpsc::channel());
    let mut run = Run::new(&behavior_with("fetch", |registry| {
        registry.bind("fetch").coroutine(move |co| {
            let ((answer, answered), cancellation) = (oneshot::channel::<&str>(), co.cancellation());
            let (end, ended) = oneshot::channel();
            let job = handle.spawn(async move { (answered.await.unwrap(), end.send(())).0 });
            let watcher = handle.spawn(async move { cancellation.cancelled().await });
            started.send((answer, ended, watcher)).unwrap();
            async move { job.await.map(|answer| co.with(|world| world.say(answer))) }
        });
    }));

    run.tick(1);
    let (stale, stale_ended, watcher) = jobs.recv().unwrap();
    runtime.block_on(tokio::task::yield_now());
    assert!(!watcher.is_finished());
    run.reset();
    runtime.block_on(watcher).unwrap();

    run.tick(1);
    let (fresh, fresh_ended, _) = jobs.recv().unwrap();
    stale.send("stale").unwrap();
    runtime.block_on(stale_ended).unwrap();
    assert_eq!(run.tick(1), Running);
    fresh.send("fresh").unwrap();
    runtime.block_on(fresh_ended).unwrap();
    assert_eq!((run.tick(1), run.world.calls().as_str()), (Success, "fresh"));
}

#[test]
fn a_wait_beside_another_future_does_not_sleep_through_it() {
    let (started, senders) = mpsc::channel();
    let mut run = Run::new(&behavior_with("listen", |registry| {
        registry.bind("listen").coroutine(move |co| {
            let (sender, receiver) = oneshot::channel::<()>();
            started.send(sender).unwrap();
            let (mut message, mut patience) = (Box::pin(receiver), Box::pin(co.wait(ms(100))));
            poll_fn(move |context| match patience.as_mut().poll(context) {
                Poll::Pending => message.as_mut().poll(context).map(|_| true),
                over => over.map(|()| false),
            })
        });
    }));
    assert_eq!(run.tick(1), Running);
    senders.recv().unwrap().send(()).unwrap();
    assert_eq!([run.tick(1), run.tick(99), run.tick(1)], [Success, Running, Failure]);
}
