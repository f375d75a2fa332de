//! The people and things of the maze, as pieces of SVG.
//!
//! Each stands on the origin, and takes its outline from the group around it.

pub const ELF: &str = r##"
<path d="M-11-42v32M11-42v32" stroke-width="13"/><path d="M-11-42v32M11-42v32" stroke="#fff6e8" stroke-width="9"/>
<path d="M-11-36v26M11-36v26" stroke="#e2504c" stroke-width="9" stroke-dasharray="5 5" stroke-linecap="butt"/>
<path d="M-4-12V0h-22q-14-2-12-18q6 9 20 6zM4-12V0h22q14-2 12-18q-6 9-20 6z" fill="#2f8f52"/>
<circle cx="-38" cy="-20" r="3.5" fill="#ffd447"/><circle cx="38" cy="-20" r="3.5" fill="#ffd447"/>
<path d="M16-86q22 2 28-20" fill="none" stroke-width="14"/><path d="M16-86q22 2 28-20" fill="none" stroke="#48b368" stroke-width="10"/>
<circle cx="45" cy="-111" r="7" fill="#ffd9b8"/>
<path d="M-16-86q-12 16-30 14" fill="none" stroke-width="14"/><path d="M-16-86q-12 16-30 14" fill="none" stroke="#48b368" stroke-width="10"/>
<path d="M-17-96h34l11 60-11-5-8 8-9-8-9 8-8-8-11 5z" fill="#48b368"/>
<path d="M-23-63h46l2 9h-50z" fill="#6b4226"/><rect x="-6" y="-65" width="12" height="13" rx="2" fill="#ffd447"/>
<path d="M-20-96l3 16 9-6 8 10 8-10 9 6 3-16z" fill="#e2504c"/>
<rect x="-74" y="-100" width="34" height="27" rx="3" fill="#e2504c"/><path d="M-60-100h7v27h-7zM-57-100c-20-20-22 2 0 0c22 2 20-20 0 0" fill="#ffd447"/>
<circle cx="-50" cy="-70" r="6.5" fill="#ffd9b8"/>
<path d="M-24-126l-25-9q4 22 25 25zM24-126l25-9q-4 22-25 25z" fill="#ffd9b8"/>
<circle cy="-119" r="27" fill="#ffd9b8"/>
<path d="M-26-134q6 12 14 4q7 8 13-1q8 8 14 0q8 4 11-4z" fill="#e98a3a"/>
<path d="M-26-138q6-42 38-46q26 0 36 26q-14-12-26-8q4 14 4 28z" fill="#48b368"/>
<path d="M-29-142q29-10 58 0v8q-29-9-58 0z" fill="#e2504c"/><circle cx="49" cy="-154" r="6" fill="#ffd447"/>
<g stroke="none"><ellipse cx="-12" cy="-118" rx="3" ry="4" fill="#33263d"/><ellipse cx="8" cy="-118" rx="3" ry="4" fill="#33263d"/>
<circle cx="-11" cy="-119.5" r="1.1" fill="#fff"/><circle cx="9" cy="-119.5" r="1.1" fill="#fff"/>
<circle cx="-18" cy="-109" r="4.5" fill="#ffa79a"/><circle cx="15" cy="-109" r="4.5" fill="#ffa79a"/></g>
<path d="M-10-108h16q-1 9-8 9t-8-9z" fill="#b8363f"/>"##;

pub const MONSTER: &str = r##"
<path d="M50-30q42 6 40-36l10 4-10-24-16 20 10 1q-2 20-32 12z" fill="#8f5bd1"/>
<path d="M-38-134q-26-14-18-44q8 20 36 26zM38-134q26-14 18-44q-8 20-36 26z" fill="#fff0c9"/>
<path d="M-52 0q-4-24 20-24t20 24zM52 0q4-24-20-24t-20 24z" fill="#7a46bd"/>
<path d="M-48 0l4-8 4 8 4-8 4 8 4-8 4 8zM48 0l-4-8-4 8-4-8-4 8-4-8-4 8z" fill="#fff0c9" stroke-width="1.5"/>
<path d="M-86-112l-4-14 11 9 4-14 5 16zM-54-66q-34-10-33-44q10-12 19-2q2 16 16 18z" fill="#fff0c9"/>
<path d="M-54-66q-34-10-33-44q10-12 19-2q2 16 16 18z" fill="#8f5bd1"/>
<path d="M-14-153l2-14 9 9 6-15 6 15 9-8-1 14q38 10 42 52l8 10-7 2 8 14-7 1q8 58-61 59q-69-1-61-59l-7-1 8-14-7-2 8-10q4-44 45-53z" fill="#9d6ae0"/>
<path d="M-34-22q2-28 34-28t34 28q-34 14-68 0z" fill="#c9a8f5" stroke="none"/>
<g fill="#7a46bd" stroke="none"><circle cx="44" cy="-106" r="4"/><circle cx="50" cy="-94" r="2.5"/><circle cx="-48" cy="-48" r="4"/><circle cx="-42" cy="-36" r="2.5"/></g>
<path d="M52-76q22 10 14 34q-12 8-18-4q4-10-6-16" fill="#8f5bd1"/>
<circle cx="-20" cy="-116" r="16" fill="#fff"/><circle cx="15" cy="-114" r="13" fill="#fff"/>
<g stroke="none"><circle cx="-25" cy="-113" r="6.5" fill="#33263d"/><circle cx="11" cy="-112" r="5.5" fill="#33263d"/>
<circle cx="-23" cy="-115" r="2" fill="#fff"/><circle cx="13" cy="-114" r="1.8" fill="#fff"/></g>
<path d="M-38-138l32 11M30-134l-26 8" stroke-width="5"/>
<path d="M-40-92q38 10 76 0q-4 38-38 38t-38-38z" fill="#5a1f3d"/>
<path d="M-19-58q17-18 34 0q-17 8-34 0z" fill="#f2778c" stroke="none"/>
<path d="M-33-90l7 15 7-13zM-11-87l5 9 5-9 5 9 5-9zM15-88l7 13 7-15z" fill="#fff" stroke-width="1.5"/>"##;

pub const WIZARD: &str = r##"
<circle cx="-62" cy="-156" r="30" fill="#9ff0ff" opacity=".16" stroke="none"/><circle cx="-62" cy="-156" r="20" fill="#9ff0ff" opacity=".3" stroke="none"/>
<path d="M-62-146V-2" stroke-width="9"/><path d="M-62-146V-2" stroke="#a9713d" stroke-width="5"/>
<circle cx="-62" cy="-156" r="12" fill="#9ff0ff"/><path d="M-68-158q1-5 6-5" fill="none" stroke="#fff"/>
<path d="M-30 0q0-12 24-8V0zM30 0q0-12-24-8V0z" fill="#6b4226"/>
<path d="M-20-104h40q14 44 26 98q-46 8-92 0q12-54 26-98z" fill="#4468d8"/>
<path d="M-43-17q43 8 86 0l3 11q-46 8-92 0z" fill="#ffd447"/>
<path d="M-20-102q-16 10-36 8l2 34q20-6 30-20zM20-102q24 14 30 44l-24 10q0-20-6-30z" fill="#3856bb"/>
<circle cx="-61" cy="-86" r="7.5" fill="#ffd9b8"/><path d="M32-50q4 12 11 7t2-13z" fill="#ffd9b8"/>
<circle cy="-120" r="24" fill="#ffd9b8"/>
<path d="M-24-122q-12 26 2 44q10 12 12 28q6-2 8-8q2 12 8 16q2-20 14-32q16-22 4-48q-4 14-24 12t-24-12z" fill="#f6f4ff"/>
<path d="M-2-112q-14-4-22 10q14 4 22-5q8 9 22 5q-8-14-22-10z" fill="#fff"/><path d="M-7-99q5 5 10 0" fill="none"/>
<circle cx="-2" cy="-115" r="5" fill="#ffb9a0"/>
<path d="M-16-121q4-6 8 0M4-121q4-6 8 0" fill="none"/>
<ellipse cy="-138" rx="44" ry="9" fill="#3856bb"/>
<path d="M-25-140q10-36 26-58q16-8 36 10q-14-2-20 2q0 22 8 46q-25 8-50 0z" fill="#4468d8"/>
<path d="M-22-149q22 6 44 0l3 9q-25 8-50 0z" fill="#ffd447"/>
<g fill="#ffe680" stroke="none"><path d="M3-178a8 8 0 1 0 5 14a7 7 0 0 1-5-14z"/>
<path d="M-26-44l2 5 5 2-5 2-2 5-2-5-5-2 5-2zM24-38l2 5 5 2-5 2-2 5-2-5-5-2 5-2zM-4-32l1.5 3.5 3.5 1.5-3.5 1.5-1.5 3.5-1.5-3.5-3.5-1.5 3.5-1.5z"/></g>"##;

/// The girl without her arms and face, which go with her mood.
pub const GIRL: &str = r##"
<path d="M-8-30v22M8-30v22" stroke-width="10"/><path d="M-8-30v22M8-30v22" stroke="#fff6e8" stroke-width="6"/>
<path d="M-14-12h11V0h-16q-1-6 5-7zM14-12H3V0h18q1-7-7-7z" fill="#6b4226"/>
<path d="M-12-72h24l15 44q-27 9-54 0z" fill="#ef5d6c"/>
<path d="M-25-34q25 8 50 0l2 6q-27 9-54 0zM-12-72q2 14 12 4q10 10 12-4z" fill="#fff6e8"/>
<g fill="#fff6e8" stroke="none"><circle cx="-9" cy="-52" r="2"/><circle cx="7" cy="-54" r="2"/><circle cy="-43" r="2"/><circle cx="14" cy="-42" r="2"/><circle cx="-14" cy="-41" r="2"/></g>
<path d="M-22-104q-22-2-18 30q16-2 18-22zM22-104q22-2 18 30q-16-2-18-22z" fill="#6e3b22"/>
<circle cx="-25" cy="-102" r="4.5" fill="#ffd447"/><circle cx="25" cy="-102" r="4.5" fill="#ffd447"/>
<circle cy="-93" r="23" fill="#eeb68c"/>
<path d="M-24-92q-3-27 24-27t24 27q-14-3-19-15q-10 13-29 15z" fill="#6e3b22"/>
<g fill="#f28b7d" stroke="none"><circle cx="-13" cy="-82" r="4"/><circle cx="15" cy="-82" r="4"/></g>"##;

/// How the girl feels: the path of her arms, and her face.
pub struct Mood {
    pub arms: &'static str,
    pub face: &'static str,
}

pub const HOPEFUL: Mood = Mood {
    arms: "M-11-66q-12 8-16 20M11-66q14 6 24 0",
    face: r##"<path d="M-6-91v3M10-91v3" stroke-width="4.5"/><path d="M-3-81q5 6 10 0" fill="none"/>"##,
};

pub const AFRAID: Mood = Mood {
    arms: "M-11-66q-18 6-20-6M11-66q18 6 20-6",
    face: r##"<g fill="#fff" stroke-width="1.2"><circle cx="-6" cy="-89" r="4.5"/><circle cx="10" cy="-89" r="4.5"/></g>
<path d="M-5-89v.1M11-89v.1" stroke-width="4"/><ellipse cx="2" cy="-78" rx="3" ry="3.5" fill="#b8363f" stroke-width="1.5"/>"##,
};

pub const JOYFUL: Mood = Mood {
    arms: "M-11-65q-24 2-36-16M11-65q24 2 36-16",
    face: r##"<path d="M-10-88q4-6 8 0M6-88q4-6 8 0" fill="none"/><path d="M-5-82H9q-1 8-7 8t-7-8z" fill="#b8363f" stroke-width="1.5"/>"##,
};

pub const SAD: Mood = Mood {
    arms: "M-11-66q-10 10-12 24M11-66q10 10 12 24",
    face: r##"<path d="M-10-90q4 4 8 0M6-90q4 4 8 0M-3-77q5-6 10 0" fill="none"/>
<path d="M-10-86q-6 10 0 10t0-10zM14-86q-6 10 0 10t0-10z" fill="#8fdcff" stroke="none"/>"##,
};

pub const DOOR: &str = r##"
<path d="M-52 0v-96a52 52 0 0 1 104 0V0z" fill="#b9b2c4"/>
<path d="M-52-32h12M-52-64h12M-52-96h12M52-32H40M52-64H40M52-96H40M-45-122l10 6M45-122l-10 6M-26-141l6 10M26-141l-6 10M0-148v12" stroke-width="1.5"/>
<path d="M-40 0v-96a40 40 0 0 1 80 0V0z" fill="#b0733c"/>
<path d="M-20-1v-128M0-1v-134M20-1v-128" stroke="#8a5527"/>
<path d="M-40-28h80v8h-80z" fill="#5d5568"/><circle cx="28" cy="-46" r="5" fill="#ffd447"/>"##;

pub const TORCH: &str = r##"
<g fill="#ffc857" stroke="none"><circle cy="-14" r="38" opacity=".1"/><circle cy="-14" r="24" opacity=".16"/></g>
<path d="M-7 0H7L3 28h-6z" fill="#8a5527"/><path d="M0-32q14 16 10 25t-20 0q-2-7 4-13q2 4 4 4q3-6 2-16z" fill="#ff9a3c"/>
<path d="M0-16q8 12 0 14q-8-2 0-14z" fill="#ffe680" stroke="none"/><rect x="-10" y="-3" width="20" height="6" rx="2" fill="#5d5568"/>"##;

/// The wizard has these where others have doors.
pub const WINDOW: &str = r##"
<path d="M-46 0v-76a46 46 0 0 1 92 0V0z" fill="#b9b2c4"/><path d="M-36 0v-76a36 36 0 0 1 72 0V0z" fill="#171a45"/>
<path d="M-20-82v.1M-2-102v.1M24-58v.1M-12-54v.1M22-44v.1M-25-36v.1M4-32v.1" stroke="#fff3bf" stroke-width="3.5"/>
<path d="M-35 0v-12q16-16 34-2q16-12 36-2V0z" fill="#2b3575" stroke="none"/><rect x="-52" y="-2" width="104" height="10" rx="3" fill="#b9b2c4"/>"##;

pub const MOON: &str =
    r##"<path d="M12-96a17 17 0 1 0 12 28a15 15 0 0 1-12-28z" fill="#fff3bf" stroke="none"/>"##;

// The next three hang from the ceiling, and each spans a quarter of it.

pub const BUNTING: &str = r##"
<path d="M14 9l24 8-18 20zM122 17l24-8-6 28z" fill="#e2504c"/><path d="M50 19l25 3-15 22z" fill="#ffd447"/><path d="M85 22l25-3-10 25z" fill="#fff6e8"/>
<path d="M0 2q80 40 160 0" fill="none"/>"##;

pub const STALACTITES: &str = r##"
<path d="M0 0v10l14 4 9 30 10-28 14-3 7 14 8-15 24-1 10 40 11-38 16 2 6 12 8-14 23-3V0z" fill="#3f2434" stroke="none"/>
<path d="M96 57q-5 8 0 8t0-8z" fill="#a9e36b" stroke="none"/>"##;

pub const MOBILE: &str = r##"
<path d="M30 0v22M80 0v38M130 0v14" stroke="#b9b2c4" stroke-width="1"/>
<path d="M80 35l3 7 8 1-6 5 2 8-7-4-7 4 2-8-6-5 8-1z" fill="#ffe680"/><circle cx="130" cy="19" r="6" fill="#9ff0ff"/>
<circle cx="30" cy="29" r="8" fill="#ff7ac2"/><path d="M17 33l26-8" stroke="#fff6e8"/>"##;

pub const BOOKS: &str = r##"
<rect x="-36" y="-14" width="72" height="14" rx="3" fill="#c7485a"/><rect x="-28" y="-27" width="62" height="13" rx="3" fill="#3f9f8a"/>
<rect x="-32" y="-39" width="58" height="12" rx="3" fill="#e3a63c"/><path d="M-28-7h44M-20-20h40M-25-33h36" stroke="#fff6e8"/>
<path d="M-7-82h10v13a16 16 0 1 1-10 0z" fill="#d9f6ff"/><path d="M-16-56h28a14 14 0 1 1-28 0z" fill="#ff7ac2" stroke="none"/>
<g fill="#ff7ac2" stroke="none"><circle cy="-92" r="3"/><circle cx="-7" cy="-102" r="4"/><circle cx="2" cy="-114" r="2.5"/></g>"##;

pub const TOADSTOOLS: &str = r##"
<path d="M-5 0l1-16h8l1 16zM17 0l1-9h5l1 9z" fill="#fff6e8"/><path d="M-17-15q2-17 17-17t17 17zM10-8q1-11 10-11t11 11z" fill="#e2504c"/>
<path d="M-8-21v.1M2-27v.1M9-20v.1M20-13v.1" stroke="#fff6e8" stroke-width="4"/>"##;

pub const BONE: &str = r##"
<path d="M-14-9l26-5a5 5 0 1 1 7 2a5 5 0 1 1-6 5l-26 5a5 5 0 1 1-7-2a5 5 0 1 1 6-5z" fill="#fff0c9"/>"##;

pub const COIN: &str = r##"<path d="M-10-7v3a10 5 0 0 0 20 0v-3" fill="#e09a1b"/><ellipse cy="-7" rx="10" ry="5" fill="#ffd447"/>"##;

pub const GEM: &str = r##"<path d="M-9-10l4-6h10l4 6-9 11z"/><path d="M-8-10H8M-3-10L0 0l3-10" fill="none" stroke="#fff" stroke-width="1" opacity=".7"/>"##;

pub const CROWN: &str = r##"<path d="M-15 0l-5-22 12 9 8-15 8 15 12-9-5 22z" fill="#ffe680"/><circle cy="-7" r="3.5" fill="#e2504c"/>"##;

pub const SPARKLE: &str = r##"<path d="M0-8q1 7 8 8q-7 1-8 8q-1-7-8-8q7-1 8-8z" stroke="none"/>"##;

pub const EMPTY_PURSE: &str = r##"
<path d="M-8-20q-22 8-18 16t26 4q22 4 26-4t-18-16l6-9q-14 4-28 0z" fill="#c79a62"/><path d="M-9-20H9"/><path d="M6-12h9v7H6z" fill="#a9713d" stroke-width="1"/>
<path d="M2-33q10-4 4-10t10-8" fill="none" stroke="#fff6e8" stroke-width="1.2" stroke-dasharray="2 4"/>
<path d="M22-54c-14-16-16 6 0 0c16 6 14-16 0 0" fill="#e8e2f0" stroke-width="1.2"/>"##;
