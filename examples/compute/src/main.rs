//! Moves particles on the GPU, reads them back and checks them against the same steps on the CPU.
//!
//! `cargo run -p compute`

use example_support::{Gpu, Result};
use glam::{Mat3, Vec3};
use shaderx::host::gpu::Buffer;
use wgpu::BufferUsages;

use self::particles::{Overrides, Particle, Step, Swarm};

mod particles {
    shaderx::include_shader!("shaders/particles.comp");
}

const COUNT: u16 = 1000;
const OVERRIDES: Overrides = Overrides { substeps: 8 };

fn main() -> Result {
    let step = Step { swirl: Mat3::from_rotation_y(1.2).into(), gravity: [0.0, -9.8, 0.0], seconds: 0.5 };
    let before: Vec<_> = (0..COUNT).map(particle).collect();

    let (swarm, after) = simulate_on_gpu(&step, &before)?;

    assert_eq!(after.len(), before.len());
    for (before, after) in before.iter().zip(&after) {
        let expected = simulate_on_cpu(&step, before);
        assert!(expected.abs_diff_eq(after.position.into(), 1e-3), "{after:?} should be at {expected}");
    }
    assert_eq!(swarm.below_ground as usize, after.iter().filter(|particle| particle.position[1] < 0.0).count());
    println!("{COUNT} particles moved as on the CPU, {} of them to below the ground", swarm.below_ground);
    Ok(())
}

fn particle(index: u16) -> Particle {
    let part = f32::from(index) / f32::from(COUNT);
    Particle { position: [part, 4.0 * part, 1.0], drag: part, velocity: [1.0, 0.0, -part], ..Default::default() }
}

/// Returns the swarm afterwards.
fn simulate_on_gpu(step: &Step, before: &[Particle]) -> Result<(Box<Swarm>, Vec<Particle>)> {
    let gpu = Gpu::headless(&[particles::PROGRAM])?;
    let device = &gpu.device;
    let pipeline = particles::PROGRAM.load(device).with_constants(&OVERRIDES.constants()).create_compute_pipeline();
    let step = Buffer::new(device, BufferUsages::UNIFORM, step);
    let swarm = Buffer::with_elements(device, BufferUsages::STORAGE, &Swarm::default(), before);
    let group = particles::set0::Bindings { step: step.binding(), swarm: swarm.binding() }.create(device);

    gpu.submit(|encoder| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        group.set(&mut pass);
        let [x, y, z] = particles::COMPUTE.workgroups_for([COUNT.into(), 1, 1]);
        pass.dispatch_workgroups(x, y, z);
    });
    Ok(swarm.read_elements(device, &gpu.queue).wait()?)
}

/// Returns the particle's position afterwards.
fn simulate_on_cpu(step: &Step, particle: &Particle) -> Vec3 {
    let (mut position, mut velocity) = (Vec3::from(particle.position), Vec3::from(particle.velocity));
    let seconds = step.seconds / OVERRIDES.substeps as f32;
    for _ in 0..OVERRIDES.substeps {
        velocity += (Vec3::from(step.gravity) + Mat3::from(step.swirl) * position - particle.drag * velocity) * seconds;
        position += velocity * seconds;
    }
    position
}
