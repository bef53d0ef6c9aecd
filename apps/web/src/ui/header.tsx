import { signal } from '@preact/signals';
import {
  ChevronDown,
  Download,
  FileCode,
  Film,
  FolderOpen,
  Grid3x3,
  Image,
  LayoutGrid,
  Link,
  Moon,
  PanelLeft,
  Save,
  Sun,
  Terminal,
} from 'lucide-preact';
import type { VNode } from 'preact';
import * as files from '../state/files.js';
import { disk, isOnDisk } from '../state/host.js';
import { dialog, telling } from '../state/messages.js';
import { running } from '../state/run.js';
import { field, isDark } from '../state/view.js';
import { work } from '../state/work.js';
import { Button } from './controls.js';
import logo from './logo.svg';

export const showsCode = signal(true);

function SaveMenu(): VNode {
  const isIdle = !running.value;
  return (
    <div
      id="save"
      class="menu"
      popover="auto"
      onClick={({ currentTarget }) => currentTarget.hidePopover()}
    >
      {isOnDisk(work.value) && (
        <Button icon={Save} label={`Save to ${disk.value!.path}`} onClick={files.saveStencil} />
      )}
      <Button icon={FileCode} label="Stencil (.yaml)" onClick={files.downloadStencil} />
      <Button
        icon={Grid3x3}
        label={`Field ${field.value} (.npy)`}
        disabled={isIdle}
        onClick={() => files.saveField().catch(telling('The field was not saved.'))}
      />
      <Button icon={Image} label="Picture (.png)" disabled={isIdle} onClick={files.savePicture} />
      <Button
        icon={Film}
        label="Record an animation (.gif)"
        disabled={isIdle || files.recorded.value !== undefined}
        onClick={() => files.recordAnimation().catch(telling('The animation was not saved.'))}
      />
    </div>
  );
}

export function Header(): VNode {
  return (
    <header class="top">
      <h1>
        <img src={logo} alt="" width={24} height={24} />
        <span>Halocline</span>
      </h1>
      <button type="button" class="button picker" onClick={() => (dialog.value = 'gallery')}>
        <LayoutGrid size={16} aria-hidden />
        <span class="caption">Gallery</span>
        <strong>{work.value.name}</strong>
        <ChevronDown size={14} aria-hidden />
      </button>
      <nav aria-label="Files and sharing">
        <Button
          icon={FolderOpen}
          label="Open"
          look="wide"
          hint="Open a stencil or an input"
          onClick={files.chooseFiles}
        />
        <Button icon={Download} label="Save" look="wide" opens="save" />
        <SaveMenu />
        <Button
          icon={Terminal}
          label="Command"
          look="wide"
          onClick={() => (dialog.value = 'command')}
        />
        <Button icon={Link} label="Share" look="wide" onClick={() => (dialog.value = 'link')} />
        <Button
          icon={PanelLeft}
          label={showsCode.value ? 'Hide the code' : 'Show the code'}
          look="icon roomy"
          onClick={() => (showsCode.value = !showsCode.value)}
        />
        <Button
          icon={isDark.value ? Sun : Moon}
          label={isDark.value ? 'Light theme' : 'Dark theme'}
          look="icon"
          onClick={() => (isDark.value = !isDark.value)}
        />
      </nav>
      <input
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          void files.openFiles([...currentTarget.files!]);
          currentTarget.value = '';
        }}
      />
    </header>
  );
}
