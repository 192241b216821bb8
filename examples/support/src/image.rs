use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::process::Command;

use crate::Result;

/// A picture in sRGB with alpha.
pub struct Image {
    /// Its width and height.
    pub size: [u32; 2],
    /// Its pixels, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    /// For tests: runs an example that saves a picture, and reads it back from `folder`.
    pub fn drawn_by(example: &str, folder: &str) -> Self {
        let path = Path::new(folder).join(Path::new(example).file_name().unwrap()).with_extension("png");
        assert!(Command::new(example).arg(&path).status().unwrap().success());
        Self::load(&path).unwrap()
    }

    /// Reads a PNG file of 8-bit colours, with or without alpha.
    pub fn load(path: &Path) -> Result<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(fs::read(path)?));
        decoder.set_transformations(png::Transformations::ALPHA);
        let mut reader = decoder.read_info()?;
        let (width, height) = reader.info().size();
        let mut pixels = vec![[0; 4]; (width * height) as usize];
        reader.next_frame(pixels.as_flattened_mut())?;
        Ok(Self { size: [width, height], pixels })
    }

    /// Writes it as a PNG file.
    pub fn save(&self, path: &Path) -> Result {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        fs::write(path, bytes).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        println!("saved {}", path.display());
        Ok(())
    }

    /// The red, green and blue of one pixel.
    pub fn at(&self, x: u32, y: u32) -> [u8; 3] {
        let [red, green, blue, _] = self.pixels[(y * self.size[0] + x) as usize];
        [red, green, blue]
    }

    /// For tests: asserts that each `(x, y)` has its colour, give or take what drivers differ by.
    pub fn assert_colors(&self, expected: &[(&str, u32, u32, [u8; 3])]) {
        for &(what, x, y, color) in expected {
            let actual = self.at(x, y);
            let close = actual.iter().zip(color).all(|(actual, expected)| actual.abs_diff(expected) <= 6);
            assert!(close, "{what} at ({x}, {y}) is {actual:?}, not {color:?}");
        }
    }
}
