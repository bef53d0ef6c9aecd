import { BufferUsage } from '../device/flags.js';
import { roundUp, wordBytes } from '../memory/alignment.js';
import type { WebGpuBuffer } from '../memory/buffer.js';
import type { Timeline } from '../queue/timeline.js';
import { shaderFor } from './shader.js';
import { viewBytes } from './view.js';

const format = 'rgba8unorm';

/** The device that each canvas is set up for. */
const configured = new WeakMap<GPUCanvasContext, GPUDevice>();

export interface Picture {
  readonly kind: 'slice' | 'volume';
  /** One of `cellReaders`. */
  readonly reader: string;
  readonly cells: WebGpuBuffer;
  readonly view: ArrayBuffer;
}

/** Draws on canvases, in order with a context's other commands. */
export class Painter {
  readonly #pipelines = new Map<string, Promise<GPURenderPipeline>>();
  readonly #view: GPUBuffer;

  constructor(private readonly timeline: Timeline) {
    const usage = BufferUsage.uniform | BufferUsage.copyTarget;
    this.#view = timeline.gpu.require(timeline.gpu.allocate({ size: viewBytes, usage }));
  }

  /** Resolves in the task that submits the picture, while the canvas can still be copied. */
  paint(canvas: GPUCanvasContext, picture: Picture): Promise<void> {
    const pipeline = this.#pipelineFor(picture);
    return new Promise((resolve, reject) => {
      pipeline.catch(reject);
      this.timeline.add(() =>
        pipeline.then((ready) => this.#submit(canvas, ready, picture)).then(resolve, reject),
      );
    });
  }

  destroy(): void {
    this.#view.destroy();
  }

  #pipelineFor({ kind, reader }: Picture): Promise<GPURenderPipeline> {
    const key = `${kind} ${reader}`;
    const known = this.#pipelines.get(key);
    if (known) return known;
    const { device } = this.timeline.gpu;
    const module = device.createShaderModule({ code: shaderFor(reader) });
    const pipeline = device.createRenderPipelineAsync({
      layout: 'auto',
      vertex: { module },
      fragment: { module, entryPoint: kind, targets: [{ format }] },
    });
    this.#pipelines.set(key, pipeline);
    return pipeline;
  }

  #submit(canvas: GPUCanvasContext, pipeline: GPURenderPipeline, { cells, view }: Picture): void {
    const { gpu, recorder } = this.timeline;
    const { device } = gpu;
    if (gpu.fault) throw gpu.fault;
    if (configured.get(canvas) !== device) {
      canvas.configure({ device, format, alphaMode: 'premultiplied' });
      configured.set(canvas, device);
    }
    device.queue.writeBuffer(this.#view, 0, view);
    const { allocation, byteOffset: offset, byteLength } = cells;
    const resources = [
      { buffer: this.#view },
      { buffer: allocation.buffer, offset, size: roundUp(byteLength, wordBytes) },
    ];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const target = canvas.getCurrentTexture().createView();
    const pass = recorder.encoder().beginRenderPass({
      colorAttachments: [{ view: target, loadOp: 'clear', storeOp: 'store' }],
    });
    pass.setPipeline(pipeline);
    const layout = pipeline.getBindGroupLayout(0);
    pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
    pass.draw(3);
    pass.end();
    recorder.submit();
  }
}
