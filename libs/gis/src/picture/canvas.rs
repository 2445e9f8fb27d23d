//! Pixels to draw on. The fonts are in the program, so a picture is the same everywhere.

use std::convert::Infallible;

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;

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

    pub fn set(&mut self, x: usize, y: usize, colour: Colour) {
        self.pixels[y * self.width + x] = colour;
    }

    pub fn put<T: Drawable<Color = Rgb888>>(&mut self, thing: T) -> T::Output {
        let Ok(output) = thing.draw(self);
        output
    }

    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size().width, self.size().height);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.pixels.as_flattened())?;
            writer.finish()
        });
        written.expect("memory takes every write");
        file
    }

    pub fn to_jpeg(&self) -> Vec<u8> {
        const QUALITY: u8 = 85;
        let (mut file, Size { width, height }) = (Vec::new(), self.size());
        JpegEncoder::new_with_quality(&mut file, QUALITY)
            .encode(self.pixels.as_flattened(), width, height, ExtendedColorType::Rgb8)
            .expect("memory takes every write");
        file
    }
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
            self.set(at.x as usize, at.y as usize, [colour.r(), colour.g(), colour.b()]);
        }
        Ok(())
    }
}
