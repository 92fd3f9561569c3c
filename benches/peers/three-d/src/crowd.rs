//! three-d has no skinning, so the characters are a geometry of our own that skins in its vertex shader.

use std::cell::OnceCell;

use common::character::{BONES, Vertex};
use common::{Character, Scene};
use rayon::prelude::*;
use three_d::*;

const SHADER: &str = "
uniform mat4 viewProjection;
uniform vec4 rows[3 * BONES];
in vec3 position;
in vec3 normal;
in uvec4 joints;
in vec4 weights;
out vec3 pos;
out vec3 nor;
out vec4 col;
mat3x4 bone(uint at) { return mat3x4(rows[3u * at], rows[3u * at + 1u], rows[3u * at + 2u]); }
void main() {
    mat3x4 own = bone(joints.x) * weights.x + bone(joints.y) * weights.y + bone(joints.z) * weights.z + bone(joints.w) * weights.w;
    pos = vec4(position, 1.0) * own;
    nor = vec4(normal, 0.0) * own;
    col = vec4(1.0);
    gl_Position = viewProjection * vec4(pos, 1.0);
}";

pub struct Crowd<'a> {
    context: Context,
    scene: &'a Scene,
    character: &'a Character,
    positions: VertexBuffer<Vec3>,
    normals: VertexBuffer<Vec3>,
    joints: VertexBuffer<Vector4<u8>>,
    weights: VertexBuffer<Vec4>,
    indices: ElementBuffer<u16>,
    rows: OnceCell<Option<context::UniformLocation>>,
    pub frame: usize,
}

impl<'a> Crowd<'a> {
    pub fn new(context: &Context, scene: &'a Scene, character: &'a Character) -> Self {
        fn each<T>(character: &Character, part: impl Fn(&Vertex) -> T) -> Vec<T> {
            character.vertices.iter().map(part).collect()
        }
        Self {
            context: context.clone(),
            scene,
            character,
            positions: VertexBuffer::new_with_data(context, &each(character, |own| own.position.into())),
            normals: VertexBuffer::new_with_data(context, &each(character, |own| own.normal.into())),
            joints: VertexBuffer::new_with_data(context, &each(character, |own| own.joints.into())),
            weights: VertexBuffer::new_with_data(
                context,
                &each(character, |own| own.weights.map(|own| f32::from(own) / 255.0).into()),
            ),
            indices: ElementBuffer::new_with_data(context, &character.indices),
            rows: OnceCell::new(),
            frame: 0,
        }
    }
}

impl Geometry for Crowd<'_> {
    fn draw(&self, viewer: &dyn Viewer, program: &Program, states: RenderStates) {
        program.use_uniform("viewProjection", viewer.projection() * viewer.view());
        program.use_vertex_attribute("position", &self.positions);
        program.use_vertex_attribute("normal", &self.normals);
        program.use_vertex_attribute("joints", &self.joints);
        program.use_vertex_attribute("weights", &self.weights);
        let (character, frame, all) = (self.character, self.frame, self.scene.objects.par_iter().enumerate());
        let palettes: Vec<_> =
            all.with_min_len(16).map(|(at, own)| character.palette(at, own.position, frame)).collect();
        program.draw_elements_with(states, viewer.viewport(), &self.indices, || unsafe {
            let rows = self.rows.get_or_init(|| {
                let own = self.context.get_parameter_program(context::CURRENT_PROGRAM).unwrap();
                self.context.get_uniform_location(own, "rows")
            });
            for palette in &palettes {
                self.context.uniform_4_f32_slice(rows.as_ref(), palette.as_flattened());
                self.context.draw_elements(context::TRIANGLES, self.indices.count() as i32, context::UNSIGNED_SHORT, 0);
            }
        });
    }

    fn vertex_shader_source(&self) -> String {
        format!("#define BONES {BONES}{SHADER}")
    }

    fn id(&self) -> GeometryId {
        GeometryId(1)
    }

    fn render_with_material(&self, material: &dyn Material, viewer: &dyn Viewer, lights: &[&dyn Light]) {
        render_with_material(&self.context, viewer, self, material, lights).unwrap();
    }

    fn render_with_effect(
        &self,
        effect: &dyn Effect,
        viewer: &dyn Viewer,
        lights: &[&dyn Light],
        colour: Option<ColorTexture>,
        depth: Option<DepthTexture>,
    ) {
        render_with_effect(&self.context, viewer, self, effect, lights, colour, depth).unwrap();
    }

    fn aabb(&self) -> AxisAlignedBoundingBox {
        AxisAlignedBoundingBox::INFINITE
    }
}
