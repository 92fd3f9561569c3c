use diptych_assets::generate::Shape;

use super::*;
use crate::Actor;

/// The steps after which a crate that is shattered in the first is spent, if that is within two seconds.
fn steps_until_spent(kind: Breakage, life: Option<f32>) -> Option<u32> {
    let (mut actors, mut effects, mut destruction) = (Actors::default(), Effects::default(), Destruction::default());
    let model = Arc::new(Shape::Box { size: Vec3::ONE, bevel: 0.0 }.build().unwrap());
    let [plain, whole, id] = [(); 3].map(|()| actors.spawn(Actor::new(model.clone()).unwrap()));
    actors.get_mut(id).unwrap().name = "crate".into();
    destruction.add(&mut actors, whole, DestructionSettings { touch: 0.0, ..Breakage::Debris.into() }, None).unwrap();
    destruction.add(&mut actors, id, DestructionSettings { life, ..kind.into() }, None).unwrap();
    assert!(destruction.holds(id) && !destruction.holds(plain) && !destruction.is_spent(id));
    assert_eq!((destruction.is_prop(id), destruction.is_prop(whole)), (kind == Breakage::Prop, false));
    destruction.shatter(id);
    (1..=120).find(|&step| {
        destruction.step(&mut actors, &mut effects, &[], Vec3::ZERO).unwrap();
        destruction.steps = step;
        assert!(!destruction.is_spent(whole) && !destruction.is_spent(plain));
        destruction.is_spent(id)
    })
}

#[test]
fn what_has_broken_is_spent_once_its_shards_have_shrunk_away() {
    assert_eq!(steps_until_spent(Breakage::Debris, None), Some(1));
    assert!(matches!(steps_until_spent(Breakage::Prop, None), Some(25..=26)));
    for kind in [Breakage::Fracture, Breakage::Damage] {
        assert!(matches!(steps_until_spent(kind, Some(0.5)), Some(55..=56)), "{kind:?}");
        assert_eq!(steps_until_spent(kind, None), None, "{kind:?}");
    }
}
