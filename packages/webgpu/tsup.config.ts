import { defineConfig } from 'tsup';
import { library } from '../../tsup.base.js';

// `adoptDevice` takes a GPUDevice, which is a global type.
const dts = { banner: '/// <reference types="@webgpu/types" />' };

export default defineConfig({ ...library, dts });
