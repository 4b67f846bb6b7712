//! Unreal text and FModel JSON. Whatever imports must give a rig file that loads.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(draft) = hitreg_game::import::RigDraft::from_unreal(text) {
        hitreg::rig::Rig::from_toml(&draft.to_toml(None)).unwrap();
    }
});
