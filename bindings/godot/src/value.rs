//! Turns Godot's variants into the engine's values, and back.

use std::sync::Arc;

use godot::{
    builtin::{AnyArray, AnyDictionary},
    classes::ResourceLoader,
    global::{bytes_to_var, type_string, var_to_bytes},
    prelude::*,
};
use gumption::{EntityId, Save, Value};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

/// How deeply a saved array or dictionary may be nested. One that holds itself never ends.
const DEEPEST: usize = 64;

/// A variant that the engine holds and cannot look into, such as an array or a resource.
pub(crate) struct Held(pub Variant);

// SAFETY: Godot counts a variant's references atomically, so any thread may copy or drop one. Only the main thread looks
// at what it refers to.
#[expect(unsafe_code, reason = "the debug link's threads may be the last to hold a value")]
unsafe impl Send for Held {}
// SAFETY: As above.
#[expect(unsafe_code, reason = "as above")]
unsafe impl Sync for Held {}

/// Whether a vector with no declared type is a `Vector2`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Space {
    TwoD,
    #[default]
    ThreeD,
}

pub(crate) fn register() {
    Save::register::<Held>("Variant");
}

pub(crate) fn entity(id: InstanceId) -> EntityId {
    EntityId(id.to_i64() as u64)
}

pub(crate) fn is_gone(EntityId(id): EntityId) -> bool {
    !InstanceId::try_from_i64(id as i64).is_some_and(InstanceId::lookup_validity)
}

pub(crate) fn object<T: GodotClass>(EntityId(id): EntityId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(id as i64)?).ok()
}

/// `None` for null, and for a node that has been freed.
pub(crate) fn from_variant(variant: &Variant) -> Option<Value> {
    let flat = |vector: Vector2| Value::Vector([vector.x, vector.y, 0.0]);
    Some(match variant.get_type() {
        VariantType::NIL => return None,
        VariantType::BOOL => Value::Bool(variant.to()),
        VariantType::INT => Value::Int(variant.to()),
        VariantType::FLOAT => Value::Float(variant.to()),
        VariantType::STRING | VariantType::STRING_NAME | VariantType::NODE_PATH => variant.to_string().into(),
        VariantType::VECTOR2 => flat(variant.to()),
        VariantType::VECTOR2I => flat(variant.to::<Vector2i>().to_vector2()),
        VariantType::VECTOR3 => Value::Vector(variant.to::<Vector3>().to_array()),
        VariantType::VECTOR3I => Value::Vector(variant.to::<Vector3i>().to_vector3().to_array()),
        VariantType::OBJECT => {
            let id = variant.object_id_unchecked().filter(|id| id.lookup_validity())?;
            // What is counted must be kept alive, and what is freed by hand must not be.
            if id.is_ref_counted() { Arc::new(Held(variant.clone())).into() } else { entity(id).into() }
        }
        _ => Arc::new(Held(variant.clone())).into(),
    })
}

pub(crate) fn to_variant(value: Option<&Value>, space: Space) -> Variant {
    match value {
        Some(Value::Bool(truth)) => truth.to_variant(),
        Some(Value::Int(int)) => int.to_variant(),
        Some(Value::Float(float)) => float.to_variant(),
        Some(Value::Text(text)) => (&**text).to_variant(),
        Some(Value::Duration(span)) => span.as_secs_f64().to_variant(),
        Some(&Value::Vector([x, y, _])) if space == Space::TwoD => Vector2::new(x, y).to_variant(),
        Some(&Value::Vector(vector)) => Vector3::from_array(vector).to_variant(),
        Some(&Value::Entity(entity)) => object::<Object>(entity).to_variant(),
        Some(Value::Object(held)) => held.clone().downcast::<Held>().map(|held| held.0.clone()).unwrap_or_default(),
        _ => Variant::nil(),
    }
}

/// The class of an object, and the type of anything else.
pub(crate) fn type_name(variant: &Variant) -> String {
    match variant.try_to::<Gd<Object>>() {
        Ok(object) => object.get_class().to_string(),
        Err(_) if variant.is_nil() => "null".into(),
        Err(_) => Held::kind(variant),
    }
}

#[derive(Serialize, Deserialize)]
enum Saved {
    Data(Vec<u8>),
    Resource(String),
    /// With the name of its type.
    Lost(String),
}

impl Held {
    /// It reads only the variant itself, so any thread may ask.
    pub(crate) fn kind(variant: &Variant) -> String {
        type_string(variant.get_type().ord().into()).to_string()
    }
}

impl Serialize for Held {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let path = self.0.try_to::<Gd<Resource>>().map(|resource| resource.get_path().to_string());
        let saved = match path {
            Ok(path) if path.starts_with("res://") && !path.contains("::") => Saved::Resource(path),
            _ if is_plain(&self.0, DEEPEST) => Saved::Data(var_to_bytes(&self.0).to_vec()),
            _ => Saved::Lost(type_name(&self.0)),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Held {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Saved::deserialize(deserializer)? {
            Saved::Data(bytes) => Ok(Self(bytes_to_var(&bytes.into()))),
            Saved::Resource(path) => {
                let resource = path.starts_with("res://").then(|| ResourceLoader::singleton().load(&path)).flatten();
                resource.map(|resource| Self(resource.to_variant())).ok_or_else(|| Error::custom(path + " is missing"))
            }
            Saved::Lost(name) => Err(Error::custom(format!("its {name} could not be saved"))),
        }
    }
}

/// Whether it means the same in another run of the game.
fn is_plain(variant: &Variant, depth: usize) -> bool {
    let are_plain = |items: AnyArray| depth > 0 && items.iter_shared().all(|item| is_plain(&item, depth - 1));
    match variant.get_type() {
        VariantType::OBJECT | VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID => false,
        VariantType::ARRAY => are_plain(variant.to()),
        VariantType::DICTIONARY => {
            let entries: AnyDictionary = variant.to();
            are_plain(entries.keys_array()) && are_plain(entries.values_array())
        }
        _ => true,
    }
}
