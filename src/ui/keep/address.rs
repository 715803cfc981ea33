//! The address bar, and Back and Forward.
//!
//! An entry of the browser's history is a link to the work, without its table, and a [`Place`]. Within one piece of
//! work, Back changes only the tab or the step of a lesson, so it never takes back anything else.

use gloo_events::EventListener;
use js_sys::{Array, JSON};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{
    Work,
    link::{self, MOST_PACKED_BYTES, Target},
    saved, storage,
};
use crate::ui::{
    api::field,
    embedding::is_embedded,
    lesson,
    state::Tab,
    store::{Store, update},
};

const LAST_PLACE: &str = "lacuna-place";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = sessionStorage, js_name = getItem)]
    fn tab_item(key: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(catch, js_namespace = sessionStorage, js_name = setItem)]
    fn set_tab_item(key: &str, value: &JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(js_namespace = performance, js_name = getEntriesByType)]
    fn timings(kind: &str) -> Array;
}

#[derive(PartialEq)]
pub struct Place {
    work: String,
    tab: Tab,
    step: Option<usize>,
}

impl Place {
    fn of_entry() -> Option<Self> {
        let parts: Array = gloo_utils::history().state().ok()?.dyn_into().ok()?;
        let index = |part| parts.get(part).as_f64().map(|index| index as usize);
        Some(Self { work: parts.get(0).as_string()?, tab: *Tab::ALL.get(index(1)?)?, step: index(2) })
    }

    fn to_js(&self) -> JsValue {
        let step = self.step.map(|step| step as u32);
        Array::of3(&self.work.as_str().into(), &(self.tab as u32).into(), &step.into()).into()
    }
}

/// Chromium drops an entry's state if its address changes just as a reload begins.
fn mend_entry() -> Option<()> {
    let is_reload = field(&timings("navigation").get(0), "type") == "reload";
    if is_reload && Place::of_entry().is_none() && !is_embedded() {
        gloo_utils::history().replace_state(&JSON::parse(&tab_item(LAST_PLACE).ok()??).ok()?, "").ok()?;
    }
    Some(())
}

/// Opens what the address holds, now and whenever it changes.
pub fn follow() {
    let window = gloo_utils::window();
    mend_entry();
    spawn_local(storage::prepare());
    if window.location().hash().is_ok_and(|fragment| fragment.is_empty()) && Place::of_entry().is_none() {
        spawn_local(saved::offer_latest());
    }
    let arrive = || update(|store| store.report(Store::arrive));
    arrive();
    EventListener::new(&window, "popstate", move |_| arrive()).forget();
    for leaving in ["pagehide", "visibilitychange"] {
        EventListener::new(&window, leaving, |_| update(Store::keep)).forget();
    }
}

impl Store {
    pub fn place(&self) -> Place {
        let step = self.course.as_ref().and_then(|course| course.step);
        Place { work: self.keeper.id.clone(), tab: self.session.state.tab, step }
    }

    /// Makes a change that Back should reverse, if it leads to another place.
    pub fn go(&mut self, change: impl FnOnce(&mut Self) -> Result<(), String>) -> Result<(), String> {
        self.keep();
        let before = self.place();
        change(self)?;
        self.keep_soon();
        // A frame's entries would get in the way of its parent's Back.
        if self.place() != before && !is_embedded() {
            let _ = gloo_utils::history().push_state(&JsValue::NULL, "");
            self.write_address();
        }
        Ok(())
    }

    pub(super) fn write_address(&mut self) {
        let fragment = link::pack(&Work { table: None, ..self.work() }, MOST_PACKED_BYTES);
        // What the address cannot hold must be stored.
        self.keeper.is_own |= fragment.is_none();
        self.keeper.fragment = fragment.unwrap_or_default();
        self.mark_entry();
    }

    pub fn mark_entry(&self) {
        let query = gloo_utils::window().location().search().unwrap_or_default();
        let url = format!("{}{query}{}", link::site(), self.keeper.fragment);
        let place = self.place().to_js();
        if !is_embedded() {
            let _ = JSON::stringify(&place).map(|json| set_tab_item(LAST_PLACE, &json));
        }
        // Browsers refuse this when it comes very often. The next change tries again.
        let _ = gloo_utils::history().replace_state_with_url(&place, "", Some(&url));
    }

    /// The browser is already at another entry.
    fn arrive(&mut self) -> Result<(), String> {
        let (place, fragment) = (Place::of_entry(), gloo_utils::window().location().hash().unwrap_or_default());
        let outcome = match place {
            Some(place) if place.work == self.keeper.id => {
                self.keep_soon();
                self.return_to(&place)
            }
            None if fragment == self.keeper.fragment => Ok(()),
            _ => {
                self.store_work();
                let opened = self.follow_link(&fragment, place.as_ref());
                self.keeper.fragment = fragment;
                if let Some(place) = place.filter(|_| opened.is_ok()) {
                    self.keeper.id.clone_from(&place.work);
                    // If the table was missed, it is on its way.
                    self.notice = None;
                    spawn_local(recall(place));
                }
                opened
            }
        };
        self.mark_entry();
        outcome
    }

    fn follow_link(&mut self, fragment: &str, place: Option<&Place>) -> Result<(), String> {
        if fragment.is_empty() {
            return self.open_afresh(Self::opening_model(), place);
        }
        match link::unpack(fragment)? {
            Target::Work(work) => self.take_up(*work),
            Target::Model(text) => self.open_afresh(text, place),
            Target::Lesson(name) => {
                lesson::fetch(name, |store, course| store.start_lesson(course).map(|()| store.mark_entry()));
                Ok(())
            }
        }
    }

    fn open_afresh(&mut self, model: &str, place: Option<&Place>) -> Result<(), String> {
        self.open(model.into())?;
        (self.course, self.state().tab) = (None, Tab::Explore);
        self.keeper.turn_page();
        place.map_or(Ok(()), |place| self.return_to(place))
    }

    fn return_to(&mut self, place: &Place) -> Result<(), String> {
        if let Some(step) = place.step.filter(|_| self.place().step != place.step) {
            self.show_step(step)?;
        }
        self.state().tab = place.tab;
        Ok(())
    }
}

/// The stored copy has the table, and may be newer than the address.
async fn recall(place: Place) {
    let Ok(Some(work)) = storage::load(&place.work).await else { return };
    update(|store| {
        if store.keeper.id != place.work {
            return;
        }
        if store.keeper.is_own {
            // The user was quicker, and has changed what the address held. That must not replace the stored copy.
            store.keeper.turn_page();
            return store.touch();
        }
        // The entry decides the tab and the step, and Back may have been pressed again meanwhile.
        let entry = Place::of_entry().filter(|entry| entry.work == place.work).unwrap_or(place);
        store.report(|store| {
            store.take_up_saved(entry.work.clone(), work)?;
            store.return_to(&entry).map(|()| store.write_address())
        });
        // Undo would lead only to the address's version of the same work.
        store.history.clear();
    });
}
