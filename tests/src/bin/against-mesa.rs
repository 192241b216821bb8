//! Draws OpenGL's GLSL as shaderx translates it, beside the unchanged source on Mesa's OpenGL.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, io};

use shaderx::compiler::{Options, Target};
use shaderx_tests::gpu::opengl::{Surface, version};
use shaderx_tests::opengl::{self, Source};
use shaderx_tests::render::Agreement;
use shaderx_tests::tools::parallel_map;
use shaderx_tests::{shader, verdict};

const USAGE: &str = "\
usage: against-mesa FOLDER...

Takes each GLSL shader under the folders, with `glsl = \"opengl\"`. The files of one stem are drawn together, and
a lone stage with a generated partner: the source on Mesa's OpenGL, and the WGSL on wgpu.";

/// What became of the files of one version.
#[derive(Default)]
struct Counts {
    files: usize,
    wgsl: usize,
    metal: usize,
    both: usize,
    agree: usize,
    blank: usize,
    not_drawn: usize,
    differ: usize,
}

fn main() -> io::Result<ExitCode> {
    let folders: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    if folders.is_empty() || !folders.iter().all(|folder| folder.is_dir()) {
        eprintln!("{USAGE}");
        return Ok(ExitCode::from(2));
    }
    let paths: Vec<PathBuf> = folders.iter().flat_map(|folder| opengl::files(folder)).collect();
    let partners = tempfile::tempdir()?;
    let programs = opengl::programs(Source::read_all(&paths), partners.path());
    let translated = parallel_map(&programs, |sources| opengl::translate(sources, &Options::default()));
    let pairs: Vec<_> = programs.iter().zip(&translated).collect();
    let drawn = parallel_map(&pairs, |&(sources, program)| {
        let program = program.as_ref().ok().filter(|own| own.code.iter().all(|code| shader::wgsl(code).is_ok()));
        opengl::link_on_mesa(sources).map(|_| program.map(|own| opengl::compare(sources, own, Surface::Window)))
    });

    // A partner comes last, and is not counted.
    let is_partner = |source: &Source| source.path.starts_with(partners.path());
    let (mut files, mut codes) = (Vec::new(), Vec::new());
    for ((sources, program), drawn) in pairs.iter().zip(&drawn) {
        for (index, source) in sources.iter().enumerate().filter(|(_, own)| !is_partner(own)) {
            files.push((source, drawn));
            // One stage's fault is not the other's.
            codes.push(match program {
                Ok(program) => Ok(program.code[index].clone()),
                Err(failure) if sources.iter().all(|own| own.module.is_ok() && !is_partner(own)) => {
                    Err(failure.clone())
                }
                Err(_) => opengl::translate(&sources[index..=index], &Options::default())
                    .map(|mut alone| alone.code.remove(0)),
            });
        }
    }
    let mut counts = BTreeMap::<String, Counts>::new();
    for ((source, drawn), verdict) in
        files.into_iter().zip(verdict::judge(&codes.iter().map(Result::as_ref).collect::<Vec<_>>()))
    {
        let report = |what: &str, cause: &str| {
            println!(
                "{}: {what}: {}",
                source.path.display(),
                cause.split_whitespace().take(60).collect::<Vec<_>>().join(" ")
            )
        };
        let own = counts.entry(version(&source.text).unwrap_or_else(|| "none".to_owned())).or_default();
        own.files += 1;
        own.wgsl += usize::from(verdict[&Target::Wgsl].is_ok());
        own.metal += usize::from(verdict[&Target::Msl].is_ok());
        match verdict.values().find_map(|outcome| outcome.as_ref().err()) {
            Some(failure) => report("not valid", &failure.to_string()),
            None => own.both += 1,
        }
        match drawn {
            Ok(Some(Ok(Agreement::Marked))) => own.agree += 1,
            Ok(Some(Ok(Agreement::Blank))) => own.blank += 1,
            Ok(None) | Err(_) => own.not_drawn += 1,
            Ok(Some(Err(_))) => own.differ += 1,
        }
        match drawn {
            Ok(Some(Err(difference))) => report("differs", difference),
            Ok(Some(Ok(Agreement::Blank))) => report("blank", "neither draws anything"),
            Err(log) => report("Mesa refuses it", log),
            Ok(_) => {}
        }
    }

    println!("{:>18} files  WGSL Metal  both agree blank differ not drawn", "version");
    for (version, Counts { files, wgsl, metal, both, agree, blank, not_drawn, differ }) in &counts {
        println!("{version:>18} {files:5} {wgsl:5} {metal:5} {both:5} {agree:5} {blank:5} {differ:6} {not_drawn:9}");
    }
    Ok(if counts.values().all(|own| own.differ == 0) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
