//! The real terminal and the real clock.

use std::{
    collections::HashMap,
    env, io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use ratatui::{
    buffer::Buffer,
    crossterm::event::{self, KeyCode, KeyModifiers},
    style::Color,
};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::{Shell, View};
use crate::Observer;

const FRAME: Duration = Duration::from_millis(33);

/// Plays a game until the player quits. However it ends, a panic included, the terminal is left as it was found.
pub fn play(mut shell: Shell<impl View>) -> io::Result<Observer> {
    let is_stopped = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&is_stopped))?;
    }
    // `try_init` also sets the panic hook that restores the terminal before the message is printed.
    let played = ratatui::try_init().and_then(|mut terminal| {
        let mut colours = Colours::of_terminal();
        let mut last_frame = Instant::now();
        while !is_stopped.load(Ordering::Relaxed) {
            let start = Instant::now();
            // After a stall, the game goes on from where it was.
            shell.pass((start - last_frame).min(4 * FRAME), || start.elapsed() > FRAME);
            last_frame = start;
            terminal.draw(|frame| {
                frame.render_widget(&shell, frame.area());
                colours.adapt(frame.buffer_mut());
            })?;
            while event::poll(FRAME.saturating_sub(start.elapsed()))? {
                let Some(key) = event::read()?.as_key_press_event() else { continue };
                let is_interrupt = key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL);
                if is_interrupt || shell.press(key.code).is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    });
    played.and(ratatui::try_restore()).map(|()| shell.into_observer())
}

enum Colours {
    All,
    /// The nearest of the 256 to each colour that has been drawn.
    Indexed(HashMap<Color, Color>),
}

impl Colours {
    fn of_terminal() -> Self {
        let has_all = cfg!(windows) || env::var("COLORTERM").is_ok_and(|said| said == "truecolor" || said == "24bit");
        if has_all { Self::All } else { Self::Indexed(HashMap::new()) }
    }

    fn adapt(&mut self, buffer: &mut Buffer) {
        let Self::Indexed(nearest) = self else { return };
        for colour in buffer.content.iter_mut().flat_map(|cell| [&mut cell.fg, &mut cell.bg]) {
            if let Color::Rgb(r, g, b) = *colour {
                *colour = *nearest.entry(*colour).or_insert_with(|| indexed([r, g, b]));
            }
        }
    }
}

/// The 256 have few dark hues and many greys, so a dark colour is made more vivid first, or it would turn grey.
fn indexed(channels: [u8; 3]) -> Color {
    let grey = channels.map(f32::from).iter().sum::<f32>() / 3.0;
    let vividness = if grey < 110.0 { 2.0 } else { 1.0 };
    let [r, g, b] = channels.map(|channel| (grey + (f32::from(channel) - grey) * vividness) as u8);
    Color::Indexed(anstyle_lossy::rgb_to_xterm(anstyle::RgbColor(r, g, b)).0)
}
