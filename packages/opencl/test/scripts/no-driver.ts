import { listDevices, openContext } from '@halocline/core';
import { opencl } from '../../src/index.js';

const devices = await listDevices({ backends: [opencl] });
const error = await openContext({ backends: [opencl] }).catch((failure) => failure);
console.log(devices.length, error.name, error.message);
