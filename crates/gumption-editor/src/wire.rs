//! Requests and answers as JSON.

use serde::{Serialize, de::DeserializeOwned};

use crate::error::{Because, Error, Result, Status};

pub(crate) fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    serde_json::from_slice(body).map_err(|cause| Status::BadRequest.because(format!("bad request: {cause}")))
}

pub(crate) fn reply(value: impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(&value).map_err(|cause| Error::new(format!("cannot send the answer: {cause}")))
}
