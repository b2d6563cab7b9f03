//! Ranking the normal methods on one model.

use std::time::Instant;

use super::Document;
use crate::normals::{Deviation, Method, NormalOptions};

/// One method's error and time.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Rank {
    /// The method.
    pub method: Method,
    /// Its angles from the reference.
    #[serde(flatten)]
    pub deviation: Deviation,
    /// How long it took.
    pub seconds: f64,
}

impl Document {
    /// Every method that suits the model, least mean error first. All use the crease and rings of `options`.
    pub fn compare(&self, reference: Method, options: NormalOptions) -> Vec<Rank> {
        let truth = self.normals(NormalOptions { method: reference, ..options });
        let rank = |method: Method| {
            let start = Instant::now();
            let normals = self.normals(NormalOptions { method, ..options });
            Rank {
                method,
                seconds: start.elapsed().as_secs_f64(),
                deviation: Deviation::between(self.mesh(), &normals, &truth),
            }
        };
        let mut ranks: Vec<Rank> = Method::COMPARED
            .into_iter()
            .filter(|method| *method != reference && method.suits(self.mesh()))
            .map(rank)
            .collect();
        ranks.sort_by(|a, b| a.deviation.mean.total_cmp(&b.deviation.mean));
        ranks
    }
}
