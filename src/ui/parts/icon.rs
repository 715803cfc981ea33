//! Line icons on a 20 by 20 grid.

use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Play,
    Pause,
    Step,
    Reset,
    Undo,
    Redo,
    Save,
    Open,
    Close,
    Back,
    Edit,
    Delete,
    Menu,
}

impl Icon {
    pub fn html(self) -> Html {
        let (path, fill) = match self {
            Self::Play => ("M6.5 4v12l9.5-6z", "currentColor"),
            Self::Pause => ("M5.5 4.5h2v11h-2zM12.5 4.5h2v11h-2z", "currentColor"),
            Self::Step => ("M5 5.5v9l6.5-4.5zM15 5v10", "currentColor"),
            Self::Reset => ("M15 5.5v9L8.5 10zM5 5v10", "currentColor"),
            Self::Undo => ("M7 4 3.5 7.5 7 11M4 7.5h8a4.25 4.25 0 0 1 0 8.5H8", "none"),
            Self::Redo => ("m13 4 3.5 3.5L13 11M16 7.5H8A4.25 4.25 0 0 0 8 16h4", "none"),
            Self::Save => ("M10 3.5V12M6.5 9 10 12.5 13.5 9M4.5 16h11", "none"),
            Self::Open => ("m5.5 8 4.5 4.5L14.5 8", "none"),
            Self::Close => ("m5.5 5.5 9 9m0-9-9 9", "none"),
            Self::Back => ("M12 5.5 7.5 10l4.5 4.5", "none"),
            Self::Edit => ("m4 16 .8-3.6L13 4.2 15.8 7l-8.2 8.2z", "none"),
            Self::Delete => ("M4 6h12M8 6V4h4v2M5.5 6l.8 10h7.4l.8-10", "none"),
            Self::Menu => ("M4 5.5h12M4 10h12M4 14.5h12", "none"),
        };
        html! { <svg class="icon" viewBox="0 0 20 20" aria-hidden="true"><path d={path} {fill} /></svg> }
    }

    /// A button that shows this icon and is named `label`.
    pub fn button(self, label: impl Into<AttrValue>, enabled: bool, press: impl Fn() + 'static) -> Html {
        let label = label.into();
        html! {
            <button class="icon-button" aria-label={&label} title={&label} disabled={!enabled} onclick={move |_| press()}>
                {self.html()}
            </button>
        }
    }
}
