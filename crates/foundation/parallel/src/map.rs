//! The simplest job: one result for each task.

use std::ops::ControlFlow;

use crate::{Job, Step, Steps};

/// The results of `work` for each of `tasks`, in their order.
pub fn map<T: Send, O: Send>(tasks: Vec<T>, work: impl Fn(T) -> O + Sync) -> Vec<O> {
    struct Each<'w, T, O>(&'w (dyn Fn(T) -> O + Sync));

    impl<T: Send, O: Send> Job for Each<'_, T, O> {
        type Task = T;
        type Output = O;
        type Scratch = ();

        fn scratch(&self) {}

        fn work(&self, (): &mut (), task: T, steps: &mut Steps<Self>) {
            steps.push(Step::Output(self.0(task)));
        }
    }

    let mut results = Vec::new();
    crate::run(&Each(&work), tasks.into_iter().map(Step::Task).collect(), |result| {
        results.push(result);
        ControlFlow::Continue(())
    });
    results
}
