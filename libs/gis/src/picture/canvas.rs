//! Pixels to draw on. The fonts are in the program, so a picture is the same everywhere.

use std::convert::Infallible;

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;

pub(super) type Colour = [u8; 3];

pub(super) const WHITE: Colour = [255; 3];
pub(super) const BLACK: Colour = [0; 3];

pub(super) fn ink([red, green, blue]: Colour) -> Rgb888 {
    Rgb888::new(red, green, blue)
}

pub(super) struct Canvas {
    width: usize,
    pixels: Vec<Colour>,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, pixels: vec![WHITE; width * height] }
    }

    /// Fills it from the top.
    pub fn fill(&mut self, colours: impl Iterator<Item = Colour>) {
        self.pixels.iter_mut().zip(colours).for_each(|(pixel, colour)| *pixel = colour);
    }

    pub fn put<T: Drawable<Color = Rgb888>>(&mut self, thing: T) -> T::Output {
        let Ok(output) = thing.draw(self);
        output
    }

    pub fn to_png(&self) -> Vec<u8> {
        let size = [self.width, self.pixels.len() / self.width];
        png(size, self.pixels.as_flattened(), |encoder| encoder.set_color(png::ColorType::Rgb))
    }
}

/// A PNG file that is quick to make, of pixels that are places in a palette.
pub(super) fn paletted_png(size: [usize; 2], pixels: &[u8], palette: &[Colour]) -> Vec<u8> {
    png(size, pixels, |encoder| {
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette.concat());
        encoder.set_compression(png::Compression::Fastest);
    })
}

fn png(
    [width, height]: [usize; 2],
    pixels: &[u8],
    set_up: impl FnOnce(&mut png::Encoder<&mut Vec<u8>>),
) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    set_up(&mut encoder);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(pixels)?;
        writer.finish()
    });
    written.expect("memory takes every write");
    file
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        Size::new(self.width as u32, (self.pixels.len() / self.width) as u32)
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        let all = self.bounding_box();
        for Pixel(at, colour) in pixels.into_iter().filter(|pixel| all.contains(pixel.0)) {
            self.pixels[at.y as usize * self.width + at.x as usize] =
                [colour.r(), colour.g(), colour.b()];
        }
        Ok(())
    }
}
