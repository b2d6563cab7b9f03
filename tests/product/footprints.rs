//! Buildings from GeoJSON and OpenStreetMap files.

use normalscope::diagnose::Kind;
use normalscope::{Document, OpenOptions, SourceOptions};
use serde_json::{Value, json};

use crate::support::solids::enclosed;
use crate::support::{assert_survives_damage, open, open_source, refusal};

/// A square of a thousandth of a degree at the equator, with a courtyard of a quarter of its area.
fn geojson(turn: i32) -> String {
    let ring = |half: f64| {
        let corners = [[-1, -1], [0, -1], [1, -1], [1, 1], [1, 1], [-1, 1], [-1, -1]];
        format!("{:?}", corners.map(|[x, y]| [f64::from(x * turn) * half + 10.0, f64::from(y) * half]))
    };
    let feature = |tags: &str, kind: &str, coordinates: String| {
        format!(
            r#"{{"type":"Feature","properties":{tags},"geometry":{{"type":"{kind}","coordinates":{coordinates}}}}}"#
        )
    };
    let features = [
        feature(r#"{"building:levels":4,"min_height":"2 m"}"#, "Polygon", format!("[{},{}]", ring(5e-4), ring(2.5e-4))),
        feature(r#"{"leisure":"park"}"#, "Polygon", format!("[{}]", ring(1e-3))),
        feature("null", "Point", "[10,0]".into()),
        feature("{}", "Polygon", "[[[10,0],[10.001,0.001],[10.001,0],[10,0.002],[10,0]]]".into()),
    ];
    format!(r#"{{"type":"FeatureCollection","features":[{}]}}"#, features.join(","))
}

const OSM: &str = r#"<osm><node id="1" lon="10" lat="0"/><node id="2" lon="10.001" lat="0"/><node id="3" lon="10.001" lat="0.001"/>
<node id="4" lon="10" lat="0.001"/><node id="5" lon="10.0002" lat="0.0002"/><node id="6" lon="10.0007" lat="0.0002"/>
<node id="7" lon="10.0007" lat="0.0007"/><node id="8" lon="10.0002" lat="0.0007"><tag k="natural" v="tree"/></node>
<way id="1"><nd ref="1"/><nd ref="2"/><nd ref="3"/></way><way id="2"><nd ref="1"/><nd ref="4"/><nd ref="3"/></way>
<way id="3"><nd ref="5"/><nd ref="6"/><nd ref="7"/><nd ref="8"/><nd ref="5"/></way>
<way id="4"><nd ref="1"/><nd ref="99"/><nd ref="2"/><nd ref="1"/><tag k="building" v="yes"/></way>
<relation id="1"><member type="way" ref="3" role="inner"/><member type="way" ref="1" role="outer"/><member type="way" ref="2" role="outer"/>
<tag k="type" v="multipolygon"/><tag k="building" v="yes"/><tag k="height" v="10"/></relation></osm>"#;

#[test]
fn footprints_become_closed_buildings_and_the_rest_is_counted() {
    for (name, content, other_features) in
        [("a.geojson", geojson(1), 2), ("a.json", format!("\u{feff}[{}]", geojson(-1)), 2), ("a.osm", OSM.into(), 1)]
    {
        let document = open(name, &content);
        // On the equator a degree is 111,319 m to the east and 110,574 m to the north.
        assert!((enclosed(document.mesh()) / (111.319 * 110.574 * 0.75 * 10.0) - 1.0).abs() < 1e-4, "{name}");
        let others = ["1 feature that is not a building", "2 features that are not buildings"][other_features - 1];
        assert_eq!(document.warnings(), [format!("skipped {others}"), "skipped 1 ring that cannot be used".into()]);
        // One of its two rings runs backward, and has four walls.
        let kept = open_source(name, &content, SourceOptions { keep_winding: true, ..Default::default() });
        assert_eq!((kept.mesh().instances.len(), kept.diagnose(Default::default()).repair.reversed.len()), (1, 4));
    }
}

#[test]
fn kept_winding_shows_the_fault_that_the_default_cures() {
    let town = |keep_winding| {
        let options =
            OpenOptions { source: SourceOptions { keep_winding, ..Default::default() }, ..Default::default() };
        Document::open_with("sample:town".as_ref(), options, Default::default()).unwrap()
    };
    let (cured, kept) = (town(false), town(true));
    let diagnosis = kept.diagnose(Default::default());
    assert!(cured.diagnose(Default::default()).findings.is_empty() && diagnosis.finding(Kind::InvertedFaces).is_some());
    assert!((enclosed(kept.repaired(&diagnosis).mesh()) / enclosed(cured.mesh()) - 1.0).abs() < 1e-9);
}

/// A box 9 m deep, in projected coordinates.
fn block(x: f64, width: f64, height: f64) -> Value {
    let ring = [[x, 0.0], [x + width, 0.0], [x + width, 9.0], [x, 9.0], [x, 0.0]].map(|[x, y]| [5e5 + x, 4e6 + y]);
    json!({ "type": "Feature", "properties": { "height": height }, "geometry": { "type": "Polygon", "coordinates": [ring] } })
}

#[test]
fn shared_walls_give_no_errors() {
    let features = [
        block(0.0, 5.0, 9.0),
        block(5.0, 5.0, 9.0),
        block(0.0, 10.0, 9.0),
        block(5.0, 5.0, 9.0),
        block(5.0, 2.0, 20.0),
    ];
    let document = open("a.geojson", json!({ "type": "FeatureCollection", "features": features }).to_string());
    assert_eq!(document.mesh().instances.len(), 5);
    assert!(!document.diagnose(Default::default()).has_errors());
}

#[test]
fn damaged_map_data_never_panics() {
    assert_survives_damage("a.geojson", geojson(1).as_bytes());
    assert_survives_damage("a.osm", OSM.as_bytes());
}

#[test]
fn projected_coordinates_give_true_metres_or_a_warning() {
    let mut feature = block(0.0, 10.0, 1.0);
    let plain = open("a.geojson", feature.to_string());
    assert_eq!(enclosed(plain.mesh()).round(), 90.0);
    assert!(plain.warnings()[0].contains("taken as metres"));

    // Web Mercator stretches lengths by the secant of the latitude, which is cosh(y / R).
    feature["crs"] = json!({ "type": "name", "properties": { "name": "urn:ogc:def:crs:EPSG::3857" } });
    let mercator = open("a.geojson", feature.to_string());
    assert!((enclosed(mercator.mesh()) * (4e6 / 6_378_137f64).cosh().powi(2) / 90.0 - 1.0).abs() < 0.005);
    assert!(mercator.warnings().is_empty());
}

#[test]
fn a_building_with_too_many_corners_names_the_limit() {
    let teeth = (0..50_000).map(|x| [1000 + x, 1001 + x % 2]).chain([[51_000, 999], [1000, 999]]);
    let building = json!({ "type": "Polygon", "coordinates": [teeth.collect::<Vec<_>>()] });
    assert!(refusal("a.geojson", building.to_string()).contains("limit of 50,000 corners"));
}
