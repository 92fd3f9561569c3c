#!/usr/bin/env python3
"""Holds the baker to Blender's Cycles. Needs the Python packages `bpy` and `cbor2`.

usage: compare.py cornell              prints what Cycles gives each face of `cornell.toml`, as `cornell.json`
       compare.py DIPTYCH LEVEL.glb    bakes a level with both, on the same layout, and prints their times and errors
"""

import json
import math
import subprocess
import sys
import tempfile
import time
import tomllib
import zlib
from pathlib import Path
from typing import Any

import bpy
import cbor2
import numpy as np
from mathutils import Euler, Matrix, Vector
from numpy.typing import NDArray

Picture = NDArray[np.float32]
BOUNCES = 8
ALBEDO = 0.6
REFERENCE_SAMPLES = 128
# Under a sky of 1 nit, and a sun 50 degrees up whose direct light is left out, as it is for a stationary light.
LEVEL = """environment = {{ map = "sky.exr" }}
sun = {{ azimuth = 0, elevation = 50, illuminance = 6, color = "#ffffff" }}
bake = {{ bounces = {bounces}, density = 4, volumes.none = {{ spacing = 100 }} }}
models.level.file = "level.glb"
"""


def start(sky: float, bounces: int) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.engine, scene.world = "CYCLES", bpy.data.worlds.new("sky")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (sky, sky, sky, 1)
    scene.cycles.max_bounces = scene.cycles.diffuse_bounces = bounces
    scene.cycles.sample_clamp_indirect, scene.cycles.use_adaptive_sampling, scene.cycles.use_denoising = 0, False, False


def paint(target: Any, color: list[float], glows: bool = False) -> None:
    material = bpy.data.materials.new("matt")
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (0, 0, 0, 1) if glows else (*color, 1)
    inputs["Specular IOR Level"].default_value, inputs["Roughness"].default_value = 0, 1
    if glows:
        # From its front alone.
        nodes, links = material.node_tree.nodes, material.node_tree.links
        front = nodes.new("ShaderNodeMath")
        front.operation, front.inputs[0].default_value = "SUBTRACT", 1
        links.new(nodes.new("ShaderNodeNewGeometry").outputs["Backfacing"], front.inputs[1])
        links.new(front.outputs[0], inputs["Emission Strength"])
        inputs["Emission Color"].default_value = (*color, 1)
    target.data.materials.clear()
    target.data.materials.append(material)


def pixels_of(image: Any) -> Picture:
    return np.array(image.pixels[:], dtype=np.float32).reshape(image.size[1], image.size[0], 4)


def baked(target: Any, size: list[int], samples: int, seed: int = 0, passes: tuple[str, ...] = ("DIRECT", "INDIRECT")) -> tuple[Picture, float]:
    """What a white surface would send back, with an alpha of 1 where a face lies, and the seconds that it took."""
    image = bpy.data.images.new("baked", *size, alpha=True, float_buffer=True)
    image.generated_color = (0, 0, 0, 0)
    nodes = target.data.materials[0].node_tree.nodes
    nodes.active = nodes.new("ShaderNodeTexImage")
    nodes.active.image, nodes.active.select = image, True
    bpy.ops.object.select_all(action="DESELECT")
    target.select_set(True)
    bpy.context.view_layer.objects.active = target
    bpy.context.scene.cycles.samples, bpy.context.scene.cycles.seed = samples, seed
    began = time.perf_counter()
    bpy.ops.object.bake(type="DIFFUSE", pass_filter=set(passes), margin=0, use_clear=False)
    return pixels_of(image), time.perf_counter() - began


def cornell() -> None:
    settings = tomllib.loads(Path(__file__).with_name("cornell.toml").read_text())
    start(0, settings["bake"]["bounces"])
    faces = []
    for name, model in settings["models"].items():
        turn = Euler([math.radians(own) for own in model.get("rotation", [0, 0, 0])], "ZXY").to_matrix()
        plane, box = model["shape"].get("plane"), model["shape"].get("box")
        half = Vector(box["size"] if box else [plane["size"][0], 0, plane["size"][1]]) / 2
        for axis, side in [(1, 1)] + [(0, 1), (0, -1), (2, 1), (2, -1)] * bool(box):
            out, right, up = (Matrix.Identity(3)[(axis + own) % 3] * half[(axis + own) % 3] for own in range(3))
            corners = [turn @ (out * side + right * x * side + up * y) + Vector(model.get("position", [0, 0, 0])) for x, y in [(-1, -1), (1, -1), (1, 1), (-1, 1)]]
            mesh = bpy.data.meshes.new(name)
            mesh.from_pydata(corners, [], [[0, 1, 2, 3]])
            mesh.uv_layers.new()
            face = bpy.data.objects.new(name, mesh)
            bpy.context.collection.objects.link(face)
            paint(face, model["material"]["color"], model["material"].get("unlit", False))
            faces += [(name, turn @ Matrix.Identity(3)[axis] * side, face)] * (name != "lamp")
    patches = []
    for name, normal, face in faces:
        light = baked(face, [40, 40], 1024)[0][..., :3]
        # Of the floor and the ceiling, only the rim that nothing covers.
        along = np.abs(np.arange(40) - 19.5) / 20
        light = light[np.maximum.outer(along, along) > 0.85] if name in ["floor", "ceiling"] else light.reshape(-1, 3)
        patches.append({"model": name, "normal": [round(own, 3) for own in normal], "light": [round(float(own), 6) for own in light.mean(axis=0)]})
    print("[\n" + ",\n".join("  " + json.dumps(own) for own in patches) + "\n]", file=sys.stderr)


def level(diptych: str, model: str, folder: Path) -> None:
    start(1, BOUNCES)
    bpy.ops.import_scene.gltf(filepath=model)
    bpy.context.view_layer.objects.active = next(own for own in bpy.data.objects if own.type == "MESH")
    bpy.ops.object.join()
    paint(bpy.context.object, [ALBEDO] * 3)
    bpy.ops.export_scene.gltf(filepath=str(folder / "level.glb"), export_texcoords=False)
    sky = bpy.data.images.new("sky", 64, 32, float_buffer=True)
    sky.pixels[:], sky.file_format = [1.0] * (64 * 32 * 4), "OPEN_EXR"
    sky.save(filepath=str(folder / "sky.exr"))
    (folder / "level.toml").write_text(LEVEL.format(bounces=BOUNCES))

    def ours(samples: int) -> tuple[Picture, float]:
        began = time.perf_counter()
        command = [diptych, "bake", folder / "level.toml", "--set", f"bake.samples={samples}", "--export", folder / f"{samples}.exr"]
        subprocess.run(command, check=True, capture_output=True)
        seconds = time.perf_counter() - began
        return pixels_of(bpy.data.images.load(str(folder / f"{samples}.exr"))), seconds

    results = {f"Diptych, {samples} paths": ours(samples) for samples in [16, 64]}
    height, width, _ = next(iter(results.values()))[0].shape

    # Read back, it has its triangles in the order that the layout has.
    start(1, BOUNCES)
    bpy.ops.import_scene.gltf(filepath=str(folder / "level.glb"))
    target = next(own for own in bpy.data.objects if own.type == "MESH")
    paint(target, [ALBEDO] * 3)
    bake = cbor2.loads(zlib.decompress((folder / "level.bake").read_bytes().split(b"\n", 1)[1]))
    corners = np.frombuffer(bake["layouts"][0]["parts"][0], dtype="<u2").reshape(-1, 2) / 8 / [width, height]
    target.data.uv_layers.new().data.foreach_set("uv", (corners * [1, -1] + [0, 1]).ravel())
    bpy.ops.object.light_add(type="SUN", rotation=(math.radians(40), 0, 0))
    sun = bpy.context.object
    sun.data.energy, sun.data.angle = 6, 0

    def theirs(samples: int, seed: int) -> tuple[Picture, float]:
        light, seconds = baked(target, [width, height], samples, seed, ("INDIRECT",))
        sun.hide_render = True
        # The sky's direct light needs a pass without the sun, whose time is not counted.
        light[..., :3] += baked(target, [width, height], samples, seed, ("DIRECT",))[0][..., :3]
        sun.hide_render = False
        return light, seconds

    results |= {f"Cycles, {samples} paths": theirs(samples, 0) for samples in [16, 64]}
    first, second = (theirs(REFERENCE_SAMPLES, seed)[0] for seed in [1, 2])
    # Texels that lie on faces with all their neighbours, and that are not buried.
    is_kept = np.all([np.roll((first[..., 3] > 0) & (first[..., 1] > 1e-3), [x, y], [0, 1]) for x in [-1, 0, 1] for y in [-1, 0, 1]], axis=0)
    first, second = first[is_kept, 1], second[is_kept, 1]
    print(f"{is_kept.sum()} texels are compared", file=sys.stderr)
    for name, (light, seconds) in results.items():
        # Against two references that are independent, their own noise drops out.
        error = math.sqrt(np.mean((light[is_kept, 1] - first) * (light[is_kept, 1] - second))) / first.mean()
        print(f"{name:20}{seconds:8.1f} s   RMS error {100 * error:5.1f}%   mean {light[is_kept, 1].mean() / first.mean():.3f}", file=sys.stderr)


if __name__ == "__main__":
    if sys.argv[1:] == ["cornell"]:
        cornell()
    elif len(sys.argv) == 3:
        with tempfile.TemporaryDirectory() as scratch:
            level(sys.argv[1], sys.argv[2], Path(scratch))
    else:
        sys.exit(__doc__)
