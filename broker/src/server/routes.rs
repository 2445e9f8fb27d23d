//! All that the broker answers on its one port.

use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use sandtable_proto::DOCUMENTED_DESCRIPTOR_SET;
use sandtable_proto::rti::rti_server::{RtiServer, SERVICE_NAME};
use tonic::service::Routes;
use tonic_reflection::server::{Builder, Error};

use super::{Broker, metrics};
use crate::wire::MAX_FRAME_BYTES;

/// The RTI, gRPC health and reflection, and the metrics.
pub(crate) async fn routes(broker: Broker) -> Result<Routes, Error> {
    let (reporter, health) = tonic_health::server::health_reporter();
    reporter.set_serving::<RtiServer<Broker>>().await;
    let reflection = || {
        Builder::configure()
            .register_encoded_file_descriptor_set(DOCUMENTED_DESCRIPTOR_SET)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
            .with_service_name(SERVICE_NAME)
            .with_service_name(tonic_health::pb::health_server::SERVICE_NAME)
    };
    let rti = RtiServer::new(broker.clone()).max_decoding_message_size(MAX_FRAME_BYTES);
    let scrape = move || async move {
        let page =
            metrics::render(broker.statuses()).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR);
        ([(CONTENT_TYPE, metrics::CONTENT_TYPE)], page)
    };
    let services = Routes::new(rti)
        .add_service(health)
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?);
    Ok(services.into_axum_router().route("/metrics", get(scrape)).into())
}
