import { webgpu } from '@halocline/webgpu';
import { describeSuite } from './describe-suite.js';

describeSuite({ backend: webgpu });
