//! Carries an HTTP/2 request to the routes, and their answer back.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use h2::server::SendResponse;
use h2::{RecvStream, SendStream};
use http::{Request, Response};
use http_body_util::BodyExt;
use hyper::body::{Body, Frame};
use tonic::codegen::{Service, StdError};
use tonic::service::Routes;

pub(super) async fn answer(
    mut routes: Routes,
    request: Request<RecvStream>,
    mut respond: SendResponse<Bytes>,
) -> Result<(), StdError> {
    let (head, mut body) = routes.call(request.map(Incoming)).await?.into_parts();
    let is_empty = body.is_end_stream();
    let mut stream = respond.send_response(Response::from_parts(head, ()), is_empty)?;
    if is_empty {
        return Ok(());
    }
    loop {
        let frame = tokio::select! {
            frame = body.frame() => frame.transpose()?,
            _ = poll_fn(|context| stream.poll_reset(context)) => return Ok(()),
        };
        match frame.map(Frame::into_data) {
            Some(Ok(data)) => send(&mut stream, data).await?,
            Some(Err(frame)) => {
                return Ok(stream.send_trailers(frame.into_trailers().unwrap_or_default())?);
            }
            None => return Ok(stream.send_data(Bytes::new(), true)?),
        }
    }
}

/// Waits for room first, so that answers cannot pile up for a client that does not read.
async fn send(stream: &mut SendStream<Bytes>, data: Bytes) -> Result<(), h2::Error> {
    stream.reserve_capacity(1);
    if stream.capacity() == 0 {
        poll_fn(|context| stream.poll_capacity(context)).await.transpose()?;
    }
    stream.send_data(data, false)
}

struct Incoming(RecvStream);

impl Body for Incoming {
    type Data = Bytes;
    type Error = h2::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, h2::Error>>> {
        let data = ready!(self.0.poll_data(context));
        if let Some(Ok(data)) = &data {
            let _ = self.0.flow_control().release_capacity(data.len());
        }
        Poll::Ready(data.map(|data| data.map(Frame::data)))
    }
}
