//! Clients that break the protocol, made with `tonic` and not with the SDK.

use prost::Message;
use sandtable_proto::rti::up::Request;
use sandtable_proto::rti::{Advance, Batch, Down, Join, Timing, Up};
use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::client::Grpc;
use tonic::transport::Endpoint;
use tonic::{Code, Status};
use tonic_prost::ProstCodec;

use super::ticker::Script::ResignAt;
use super::ticker::Stage;

/// Any bytes, sent as they are.
#[derive(Debug)]
struct Raw(Vec<u8>);

impl Message for Raw {
    fn encode_raw(&self, buffer: &mut impl prost::bytes::BufMut) {
        buffer.put_slice(&self.0);
    }

    fn merge_field(
        &mut self,
        _: u32,
        _: prost::encoding::WireType,
        _: &mut impl prost::bytes::Buf,
        _: prost::encoding::DecodeContext,
    ) -> Result<(), prost::DecodeError> {
        unreachable!("it is only ever sent")
    }

    fn encoded_len(&self) -> usize {
        self.0.len()
    }

    fn clear(&mut self) {}
}

/// Joins as a regulating federate, takes a first step, and answers its first grant with `nonsense`.
/// With none it ends its stream there.
async fn misbehave(address: &str, nonsense: Option<Vec<u8>>) -> Status {
    let channel = Endpoint::new(format!("http://{address}")).unwrap().connect().await.unwrap();
    let (mut client, (up, frames)) = (Grpc::new(channel), mpsc::unbounded_channel());
    client.ready().await.unwrap();
    let request = tonic::Request::new(UnboundedReceiverStream::new(frames));
    let path = "/sandtable.rti.v1.Rti/Session".parse().unwrap();
    let reply = client.streaming(request, path, ProstCodec::<Raw, Down>::default()).await;
    let mut down = reply.unwrap().into_inner();
    let timing = Timing { lookahead_us: Some(1), constrained: true, watcher: false };
    let join = Some(Join { federate: "rogue".into(), ..Join::default() });
    for frame in [
        Up { number: 1, join, ..Up::default() },
        Up { number: 2, request: Some(Request::Enter(timing)), ..Up::default() },
        step(3, Vec::new()),
    ] {
        up.send(Raw(frame.encode_to_vec())).unwrap();
        down.message().await.unwrap().unwrap();
    }
    nonsense.into_iter().for_each(|bytes| up.send(Raw(bytes)).unwrap());
    drop(up);
    down.message().await.unwrap_err()
}

fn step(number: u64, batches: Vec<Batch>) -> Up {
    let request = Some(Request::Advance(Advance { time_us: 1_000_000, ..Advance::default() }));
    Up { number, batches, request, ..Up::default() }
}

#[tokio::test]
async fn a_federate_that_sends_nonsense_gets_an_error_and_the_others_carry_on() {
    let no_class = Batch { kind: 4, class: 99, rows: 1, time_us: 1 << 40, ..Batch::default() };
    for (nonsense, cause) in [
        (Some(vec![0xff; 9]), "it sent a frame that cannot be read: failed to decode"),
        (Some(vec![0; (64 << 20) + 1]), "it has 67108865 bytes, and the limit is 67108864"),
        (Some(step(9, Vec::new()).encode_to_vec()), "it sent frame 9 where frame 4 was due"),
        (Some(step(4, vec![no_class]).encode_to_vec()), "class"),
        (None, "it ended its stream without resigning"),
    ] {
        let stage = Stage::new(&[], &["a", "b", "rogue"]);
        let others = ["a", "b"].map(|name| stage.tick("", name, ResignAt(3)));
        let status = misbehave(&stage.broker.address, nonsense).await;
        assert_eq!(status.code(), Code::InvalidArgument, "{status}");
        assert!(status.message().contains(cause), "{status}");
        let seen = others.map(|ticker| ticker.join().unwrap().unwrap());
        assert_eq!(seen[1], ["1: found a", "2: 1", "3: 2"]);
    }
}
