//! Refuses WGSL that has no faithful GLSL 330 or 300 es translation.
//!
//! naga translates much of it without complaint, and the driver then fails or, worse, computes something else. The
//! refusal is the same on every backend, so a shader that works on one works on all.

use naga::{
    AddressSpace, Expression, Function, Handle, ImageClass, Interpolation, MathFunction, Module, Sampling, ShaderStage,
    Type, TypeInner, VectorSize,
};

use super::{Fault, locations};

pub(super) fn check(module: &Module) -> Result<(), Fault> {
    if let Some((handle, _)) = module.overrides.iter().next() {
        return Err((module.overrides.get_span(handle), "`override` is not supported; use a flag or a uniform".into()));
    }
    for (handle, global) in module.global_variables.iter().filter(|(_, global)| global.space == AddressSpace::Uniform) {
        std140(module, global.ty).map_err(|problem| (module.global_variables.get_span(handle), problem))?;
    }
    let is_array = |ty: Handle<Type>| matches!(module.types[ty].inner, TypeInner::Array { .. });
    let mut nested =
        module.types.iter().filter(|(_, ty)| matches!(ty.inner, TypeInner::Array { base, .. } if is_array(base)));
    if let Some((handle, _)) = nested.next() {
        let problem = "an array of arrays is missing from OpenGL 3.3 and ES 3.0; use an array of structs";
        return Err((module.types.get_span(handle), problem.into()));
    }
    let entries = module.entry_points.iter().map(|entry| &entry.function);
    for function in module.functions.iter().map(|(_, function)| function).chain(entries) {
        for (handle, expression) in function.expressions.iter() {
            if let Some(problem) = expression_problem(module, function, expression) {
                return Err((function.expressions.get_span(handle), problem));
            }
        }
    }
    module.entry_points.iter().filter(|entry| entry.stage == ShaderStage::Vertex).try_for_each(|entry| {
        let span = entry.function.result.as_ref().map(|result| module.types.get_span(result.ty)).unwrap_or_default();
        let [_, varyings] = locations(module, &entry.function);
        varyings.iter().try_for_each(|varying| {
            let problem = match (varying.interpolation, varying.sampling) {
                (Some(Interpolation::Flat), Some(Sampling::Either)) => return Ok(()),
                (Some(Interpolation::Flat), _) => "must be `@interpolate(flat, either)`: GL takes the last vertex",
                (Some(Interpolation::Linear), _) | (_, Some(Sampling::Sample)) => "has an interpolation that ES lacks",
                _ => return Ok(()),
            };
            Err((span, format!("the varying at location {} {problem}", varying.index)))
        })
    })
}

fn expression_problem(module: &Module, function: &Function, expression: &Expression) -> Option<String> {
    let is_depth = |image: Handle<Expression>| {
        let ty = match function.expressions[image] {
            Expression::GlobalVariable(global) => module.global_variables[global].ty,
            Expression::FunctionArgument(index) => function.arguments[index as usize].ty,
            _ => return false,
        };
        matches!(module.types[ty].inner, TypeInner::Image { class: ImageClass::Depth { .. }, .. })
    };
    let missing = match *expression {
        Expression::ImageSample { gather: Some(_), .. } => "textureGather",
        Expression::ImageLoad { image, .. } | Expression::ImageSample { image, depth_ref: None, .. }
            if is_depth(image) =>
        {
            return Some("a `texture_depth_*` can only be compared; declare a `texture_2d<f32>` to load depths".into());
        }
        Expression::ImageQuery { query: naga::ImageQuery::NumLevels, .. } => "textureNumLevels",
        Expression::Math { fun, .. } => match fun {
            MathFunction::CountOneBits => "countOneBits",
            MathFunction::CountLeadingZeros => "countLeadingZeros",
            MathFunction::CountTrailingZeros => "countTrailingZeros",
            MathFunction::ReverseBits => "reverseBits",
            MathFunction::FirstLeadingBit => "firstLeadingBit",
            MathFunction::FirstTrailingBit => "firstTrailingBit",
            MathFunction::ExtractBits => "extractBits",
            MathFunction::InsertBits => "insertBits",
            MathFunction::Unpack4xI8 | MathFunction::Unpack4xU8 => "unpack4x8",
            MathFunction::Dot4I8Packed | MathFunction::Dot4U8Packed => "dot4Packed",
            MathFunction::Ldexp => "ldexp",
            MathFunction::Frexp => "frexp",
            MathFunction::QuantizeToF16 => "quantizeToF16",
            MathFunction::Pack2x16float | MathFunction::Pack2x16snorm | MathFunction::Pack2x16unorm => "pack2x16*",
            MathFunction::Unpack2x16float | MathFunction::Unpack2x16snorm | MathFunction::Unpack2x16unorm => {
                "unpack2x16*"
            }
            MathFunction::Pack4x8snorm | MathFunction::Pack4x8unorm => "pack4x8*",
            MathFunction::Unpack4x8snorm | MathFunction::Unpack4x8unorm => "unpack4x8*",
            _ => return None,
        },
        _ => return None,
    };
    Some(format!("`{missing}` is missing from OpenGL 3.3 or ES 3.0, so only a compute shader may use it"))
}

/// The alignment and size of a type under GLSL's std140 rules, if they place everything where WGSL does.
fn std140(module: &Module, ty: Handle<Type>) -> Result<(u32, u32), String> {
    let inner = &module.types[ty].inner;
    match *inner {
        TypeInner::Vector { size: VectorSize::Bi, .. } => Ok((8, 8)),
        TypeInner::Vector { size, .. } => Ok((16, 4 * size as u32)),
        TypeInner::Matrix { rows: VectorSize::Bi, .. } => {
            Err("a uniform cannot hold a matrix of two rows, which GLSL pads differently; use a `vec4f`".into())
        }
        TypeInner::Matrix { columns, .. } => Ok((16, 16 * columns as u32)),
        TypeInner::Array { base, stride, .. } => {
            if std140(module, base)?.1.next_multiple_of(16) != stride {
                return Err(format!("GLSL would not give a uniform array a stride of {stride} bytes"));
            }
            Ok((16, inner.size(module.to_ctx())))
        }
        TypeInner::Struct { ref members, .. } => {
            let mut end: u32 = 0;
            for member in members {
                let (alignment, size) = std140(module, member.ty)?;
                let offset = end.next_multiple_of(alignment);
                if offset != member.offset {
                    let name = member.name.as_deref().unwrap_or_default();
                    return Err(format!("GLSL ignores `@align` and `@size`, and would move `{name}`; pad with fields"));
                }
                end = offset + size;
            }
            Ok((16, end.next_multiple_of(16)))
        }
        _ => Ok((4, 4)),
    }
}
