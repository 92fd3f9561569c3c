import package::collider::world_contact;
import package::geometry::is_occluded;

// The normal's length says whether the point is occluded: it is 1 or 0 if not, and 3 or 2 if so.
fn cell(at: vec2i) -> vec4f {
    let position = points_load(at).xyz;
    let contact = world_contact(position);
    let occluded = select(vec3f(2.0, 0.0, 0.0), 3.0 * contact.normal, dot(contact.normal, contact.normal) > 0.5);
    return vec4f(select(contact.normal, occluded, is_occluded(position)), contact.distance);
}
