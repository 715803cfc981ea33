//! The parts of the page that a lesson, a link or a frame can name.

use serde::{Deserialize, Serialize};

/// What can be hidden: its name, which `www/classroom.css` also uses, and its label.
pub const CONTROLS: [(&str, &str); 10] = [
    ("gallery", "Gallery"),
    ("tabs", "Tabs"),
    ("menu", "Menu"),
    ("equations", "Equations"),
    ("editor", "Editor"),
    ("sliders", "Sliders"),
    ("brush", "Brush and grid"),
    ("settings", "Data and training"),
    ("figures", "Small figures"),
    ("timeline", "Timeline"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tab {
    #[default]
    Explore,
    Learn,
    Gradients,
    Operators,
}

impl Tab {
    pub const ALL: &[Self] = &[Self::Explore, Self::Learn, Self::Gradients, Self::Operators];

    pub fn name(self) -> &'static str {
        match self {
            Self::Explore => "Explore",
            Self::Learn => "Learn",
            Self::Gradients => "Gradients",
            Self::Operators => "Operators",
        }
    }
}
