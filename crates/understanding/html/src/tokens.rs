//! html5gum's tokenizer behind one function, since each use of it compiles to 150 kB.

use std::io::Read;

use bounded_base::view::Result;
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{IoReader, Span, State, Tokenizer};

/// Gives `take` each event of `input` until it fails. It may ask for the tokenizer's next state.
pub(crate) fn each_event(
    input: &mut dyn Read,
    take: &mut dyn FnMut(CallbackEvent<'_>) -> Result<Option<State>>,
) -> Result<()> {
    let emitter =
        CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| take(event).transpose());
    let mut tokenizer = Tokenizer::new_with_emitter(IoReader::new(input), emitter);
    while let Some(request) = tokenizer.next() {
        tokenizer.set_state(request??);
    }
    Ok(())
}
