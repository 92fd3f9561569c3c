//! Devices beside one another, devices that die, and clocks that lie.

use diptych::backend_wgpu::WgpuBackend;
use diptych::hal::*;
use diptych::{BackendName, DeviceOptions};

use crate::mock::Mock;
use crate::support::{DEVICES, open};

fn clear_and_read(gpu: &mut Gpu, value: f32) -> Result<f32> {
    let pixel = gpu.create_texture("pixel", TextureDesc::target(Format::R32f, [1, 1]))?;
    let mut frame = gpu.frame();
    frame.pass("clear").color(pixel, Load::Clear([value; 4]));
    frame.submit()?;
    Ok(gpu.read_floats(pixel)?[0])
}

#[test]
fn devices_take_turns_on_one_thread_and_outlive_each_other() {
    let mut gpus: Vec<_> = [DEVICES, DEVICES].concat().into_iter().map(open).collect();
    while !gpus.is_empty() {
        for (index, gpu) in gpus.iter_mut().enumerate() {
            assert_eq!(clear_and_read(gpu, index as f32), Ok(index as f32));
        }
        gpus.remove(0);
    }
}

#[test]
fn devices_work_on_several_threads_at_once() {
    let together = &std::sync::Barrier::new(2 * DEVICES.len());
    std::thread::scope(|scope| {
        for device in [DEVICES, DEVICES].concat() {
            scope.spawn(move || {
                together.wait();
                let mut gpu = open(device);
                (0..20).for_each(|turn| assert_eq!(clear_and_read(&mut gpu, turn as f32), Ok(turn as f32)));
            });
        }
    });
}

#[test]
fn a_destroyed_device_gives_a_typed_error_from_then_on() {
    let backend = WgpuBackend::open(|_| true).unwrap();
    let device = backend.device().clone();
    let mut gpu = Gpu::new(Box::new(backend), Target::native());
    let pixel = gpu.create_texture("pixel", TextureDesc::target(Format::R32f, [1, 1])).unwrap();
    assert_eq!(clear_and_read(&mut gpu, 1.0), Ok(1.0));
    device.destroy();
    assert_eq!(gpu.read_floats(pixel).unwrap_err().kind(), ErrorKind::DeviceLost);
    assert_eq!(clear_and_read(&mut gpu, 1.0).unwrap_err().kind(), ErrorKind::DeviceLost);
}

#[test]
fn a_backend_asked_for_by_name_is_never_swapped() {
    for backend in [BackendName::Gl, BackendName::Wgpu] {
        assert_eq!(diptych::open(backend).unwrap().info().backend, backend.word());
    }
    let absent = DeviceOptions { adapter: Some("no such card".into()), ..DeviceOptions::default() };
    assert_eq!(absent.open_backend().err().unwrap().kind(), ErrorKind::NoDevice);
}

#[test]
fn a_time_that_cannot_be_believed_is_absent_and_never_zero() {
    let real = open(DEVICES[2]);
    let sound = [1_000_000, 3_500_000];
    let cases = [
        (vec![sound], false, Some(2.5)),
        (vec![[0, 0]], false, None),
        (vec![[9, 4]], false, None),
        (vec![sound], true, None),
        (vec![], false, None),
    ];
    for (spans, disjoint, expected) in cases {
        let clock = Mock { readings: vec![Timestamps { spans, disjoint, ..Default::default() }], ..Mock::like(&real) };
        let mut gpu = Gpu::new(Box::new(clock), Target::native());
        gpu.set_reporting(true);
        let mut frame = gpu.frame();
        frame.pass("timed");
        frame.submit().unwrap();
        assert_eq!(gpu.poll_report().unwrap().unwrap().passes[0].gpu_ms, expected);
    }
}
