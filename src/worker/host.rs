//! The worker's end of a [`Bridge`](super::Bridge).

use std::{cell::RefCell, rc::Rc};

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageChannel, MessageEvent};

use super::{Service, lifeline, wire};

/// Without this, a browser's console says only “unreachable”.
pub fn log_panics() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
}

/// The name that the page gave this worker.
pub fn own_name() -> String {
    js_sys::global().unchecked_into::<DedicatedWorkerGlobalScope>().name()
}

/// Runs a service in this worker for as long as the worker lives.
pub fn serve<S: Service>() {
    log_panics();
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    // Slices of work are queued as messages, so that requests get in between them. Timers would be throttled.
    let queue = MessageChannel::new().unwrap_throw();
    let shared = Rc::new(RefCell::new((S::default(), false)));

    let work = {
        let (shared, scope, port) = (shared.clone(), scope.clone(), queue.port1());
        move || {
            let (service, queued) = &mut *shared.borrow_mut();
            *queued = service.work(&mut |reply| {
                let (bytes, transfer) = wire::pack(&reply);
                scope.post_message_with_transfer(&bytes, &transfer).unwrap_throw();
            });
            if *queued {
                port.post_message(&JsValue::NULL).unwrap_throw();
            }
        }
    };
    let port = queue.port1();
    let receive = move |event: MessageEvent| {
        let (service, queued) = &mut *shared.borrow_mut();
        service.receive(wire::unpack(&event.data().unchecked_into::<Uint8Array>()));
        if !std::mem::replace(queued, true) {
            port.post_message(&JsValue::NULL).unwrap_throw();
        }
    };

    let work = Closure::<dyn Fn()>::new(work).into_js_value();
    let receive = Closure::<dyn Fn(MessageEvent)>::new(receive).into_js_value();
    queue.port2().set_onmessage(Some(work.unchecked_ref()));
    scope.set_onmessage(Some(receive.unchecked_ref()));
    lifeline::hold(move |name| scope.post_message(&name.into()).unwrap_throw());
}
