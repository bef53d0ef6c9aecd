import { adoptContext, opencl } from '@halocline/opencl';
import { describeSuite } from './describe-suite.js';

// PoCL then offers two devices, so that the cases for several have some.
process.env.POCL_DEVICES ??= 'pthread pthread';

describeSuite({
  backend: opencl,
  adopt: ({ handle, queue }) => adoptContext({ context: handle, queue: queue.handle }),
});
