//! Samples a cube at the level that its gradients give, for a target whose devices may misread them.
//!
//! ```text
//! before: textureGrad(cube, p, dx, dy)
//! after:  textureLod(cube, p, log2(texels that the longer of dx and dy crosses on the face of p))
//! ```
//!
//! Apple's GPUs take the wrong components of a cube's gradients. Moving the components about would mend
//! that, and break the other GPUs that run the same code. A level is right on all of them.

use super::Result;
use crate::compiler::ir::{Builder, Dim, ImageOp, Inst, Math, Module, Op, Rewrite, ValueId};
use crate::layout::Scalar;

/// Keeps the logarithm of a zero gradient finite.
const LEAST_SQUARED_STEP: f64 = 1e-30;

pub(crate) fn run(module: &mut Module) -> Result {
    let with_cube_gradients = |module: &Module, inst: &Inst| {
        let op = ImageOp::decode(inst)?;
        if module.image(module.type_of(op.image))?.dim == Dim::DimCube { Some((op, op.gradients?)) } else { None }
    };
    if module.find(|inst| with_cube_gradients(module, inst).is_some()).is_none() {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        let Some((op, gradients)) = with_cube_gradients(b, inst) else { return Ok(Rewrite::Keep) };
        let mut level = level(b, &op, gradients);
        if let Some(least) = op.min_lod {
            level = b.math(Math::FMax, &[level, least]);
        }
        Ok(Rewrite::Replace(b.image_op(ImageOp { lod: Some(level), gradients: None, min_lod: None, ..op }, inst.ty)))
    })
}

fn level(b: &mut Builder<'_>, op: &ImageOp, (dx, dy): (ValueId, ValueId)) -> ValueId {
    let (float, point) = (b.scalar(Scalar::F32), b.slice(op.coordinate, 0, 3));
    let axis = major_axis(b, point);
    let depth = b.op(Op::Dot, float, &[point, axis]);
    let [x, y] = [dx, dy].map(|gradient| {
        // Moving along the direction itself changes no texel. What is left lies in the face.
        let outwards = b.op(Op::Dot, float, &[gradient, axis]);
        let share = b.binary(Op::FDiv, outwards, depth);
        let radial = b.binary(Op::VectorTimesScalar, point, share);
        let on_face = b.binary(Op::FSub, gradient, radial);
        b.op(Op::Dot, float, &[on_face, on_face])
    });
    let longer = b.math(Math::FMax, &[x, y]);

    // A face is twice as wide as it is far from the centre.
    let width = face_width(b, op.image);
    let (half, least) = (b.float(float, 0.5), b.float(float, LEAST_SQUARED_STEP));
    let half_width = b.binary(Op::FMul, width, half);
    let scale = b.binary(Op::FDiv, half_width, depth);
    let squared_scale = b.binary(Op::FMul, scale, scale);
    let squared_step = b.binary(Op::FMul, longer, squared_scale);
    let squared_step = b.math(Math::FMax, &[squared_step, least]);
    let twice = b.math(Math::Log2, &[squared_step]);
    b.binary(Op::FMul, twice, half)
}

/// The unit vector of the axis that a direction is nearest to. Of equals, the later one wins.
fn major_axis(b: &mut Builder<'_>, point: ValueId) -> ValueId {
    let (float, lengths) = (b.scalar(Scalar::F32), b.math(Math::FAbs, &[point]));
    let [x, y, z] = [0, 1, 2].map(|index| b.extract(lengths, index));
    let [along_x, along_y, along_z] = [0, 1, 2].map(|axis| {
        let components = [0, 1, 2].map(|index| b.float(float, f64::from(index == axis)));
        b.concatenate(&components)
    });
    let (is_y, longer) = (b.compare(Op::FOrdGreaterThanEqual, y, x), b.math(Math::FMax, &[x, y]));
    let (is_z, across) = (b.compare(Op::FOrdGreaterThanEqual, z, longer), b.select(is_y, along_y, along_x));
    b.select(is_z, along_z, across)
}

/// In texels, at level zero.
fn face_width(b: &mut Builder<'_>, sampled_image: ValueId) -> ValueId {
    let texture = b.producer(sampled_image).and_then(Inst::source).expect("an image is paired where it is sampled");
    let (int, float) = (b.scalar(Scalar::I32), b.scalar(Scalar::F32));
    let level = b.zero(int);
    let size = b.image_size(texture, Some(level));
    let width = b.extract(size, 0);
    b.op(Op::ConvertUToF, float, &[width])
}
