//! The list of saved work: find it, reopen it, delete it.

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{
    Work, save_project,
    storage::{self, Entry},
};
use crate::ui::{
    files::OpenFile,
    parts::Icon,
    shell::button,
    store::{Action, Offer, Store, dispatch, update, use_store},
};

impl Store {
    pub(super) fn take_up_saved(&mut self, id: String, work: Work) -> Result<(), String> {
        self.take_up(work)?;
        (self.keeper.id, self.keeper.is_own) = (id, true);
        Ok(())
    }
}

/// For whoever comes back to the bare page, as after a crash.
pub(super) async fn offer_latest() {
    if let Some(Entry { id, title, .. }) = storage::list().await.unwrap_or_default().into_iter().next() {
        let offer = Offer::new(format!("Your work on “{title}” is saved."), "Reopen", move || reopen(id.clone()));
        dispatch(Action::Offer(Offer { is_passing: true, ..offer }));
    }
}

fn reopen(id: String) {
    update(Store::keep);
    spawn_local(async move {
        let found = storage::load(&id).await.and_then(|work| work.ok_or("it has been deleted"));
        update(|store| {
            store.panel = None;
            store.report(|store| {
                let work = found.map_err(|cause| format!("That work cannot be opened: {cause}."))?;
                store.go(|store| store.take_up_saved(id, work))?;
                // Nothing has changed yet, and a write would make any other tab's next one a copy.
                store.keeper.due = None;
                Ok(())
            });
        });
    });
}

#[component]
pub fn Saved() -> Html {
    let (present, trouble) = use_store(|store| (store.keeper.id.clone(), store.keeper.trouble));
    let entries = use_state(|| None);
    let refresh = use_callback(entries.setter(), |deleted: Option<String>, entries| {
        let entries = entries.clone();
        update(Store::keep);
        spawn_local(async move {
            let removal = match deleted {
                Some(id) => storage::remove(&id).await,
                None => Ok(()),
            };
            entries.set(Some(removal.and(storage::list().await)));
        });
    });
    use_effect_with(refresh.clone(), |refresh| refresh.emit(None));

    let row = |Entry { id, title, detail }: &Entry| {
        let (opened, deleted, refresh, is_present) = (id.clone(), id.clone(), refresh.clone(), *id == present);
        let question = format!("Delete “{title}” for good?");
        let delete = move || {
            if gloo_utils::window().confirm_with_message(&question).unwrap_or(false) {
                refresh.emit(Some(deleted.clone()));
                if is_present {
                    update(|store| store.keeper.turn_page());
                }
            }
        };
        html! {
            <li>
                <button class="entry" onclick={move |_| reopen(opened.clone())}>
                    <b>{title}</b><span class="note">{if is_present { "Open now · " } else { "" }}{detail}</span>
                </button>
                {Icon::Delete.button(format!("Delete {title}"), true, delete)}
            </li>
        }
    };
    let listed = entries.as_ref().and_then(|entries| entries.as_ref().ok());
    let trouble = entries.as_ref().and_then(|entries| entries.as_ref().err().copied()).or(trouble);
    let note = match listed {
        Some(entries) if entries.is_empty() => "Nothing yet. Whatever you change is saved here as you go.",
        _ => "Whatever you change is saved here as you go, in this browser only. A project file takes it elsewhere.",
    };
    html! {
        <>
            <p class="note">{note}</p>
            if let Some(cause) = trouble { <p class="alert" role="alert">{format!("Nothing can be saved: {cause}.")}</p> }
            <ul class="entries">{for listed.into_iter().flatten().map(row)}</ul>
            <div class="row">{button("Save project file", save_project)}<OpenFile /></div>
        </>
    }
}
