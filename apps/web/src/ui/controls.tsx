import type { LucideIcon } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

interface ButtonProps {
  readonly label: string;
  readonly icon?: LucideIcon;
  /** `icon` shows no label, and `wide` shows it only where there is room. */
  readonly look?: string;
  readonly hint?: string;
  readonly pressed?: boolean;
  readonly disabled?: boolean;
  readonly opens?: string;
  readonly onClick?: () => unknown;
}

export function Button(props: ButtonProps): VNode {
  const { label, icon: Icon, look = '', hint, pressed, disabled, opens, onClick } = props;
  return (
    <button
      type="button"
      class={`button ${look}`}
      title={hint ?? (/icon|wide/.test(look) ? label : undefined)}
      aria-pressed={pressed}
      popovertarget={opens}
      disabled={disabled}
      onClick={() => onClick?.()}
    >
      {Icon && <Icon size={16} aria-hidden />}
      <span>{label}</span>
    </button>
  );
}

interface SliderProps {
  readonly label: string;
  readonly value: number;
  readonly min: number;
  readonly max: number;
  readonly step?: number;
  readonly spoken?: string;
  readonly onInput: (value: number) => void;
}

export function Slider({ label, value, min, max, step = 1, spoken, onInput }: SliderProps): VNode {
  return (
    <input
      type="range"
      aria-label={label}
      aria-valuetext={spoken}
      {...{ min, max, step, value }}
      style={{ '--filled': `${(100 * (value - min)) / (max - min || 1)}%` }}
      onInput={({ currentTarget }) => onInput(currentTarget.valueAsNumber)}
    />
  );
}

interface EntryProps {
  readonly label: string;
  readonly value: string;
  readonly placeholder?: string;
  readonly onChange: (text: string) => void;
}

/** A short text, which counts once it is entered. */
export function Entry({ label, value, placeholder, onChange }: EntryProps): VNode {
  const [typed, setTyped] = useState<string>();
  return (
    <input
      type="text"
      class="entry"
      aria-label={label}
      spellcheck={false}
      autocomplete="off"
      placeholder={placeholder}
      value={typed ?? value}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      onBlur={() => setTyped(undefined)}
      onChange={({ currentTarget }) => {
        setTyped(undefined);
        onChange(currentTarget.value.trim());
      }}
    />
  );
}

/** What an entry holds, unless that is empty or no number. */
export const numberIn = (text: string): number | undefined =>
  text && Number.isFinite(Number(text)) ? Number(text) : undefined;

interface ChoiceProps<Value> {
  readonly label: string;
  readonly value: Value;
  readonly options: readonly Value[];
  readonly nameOf?: (value: Value) => string;
  readonly onChange: (value: Value) => void;
}

export function Select<Value extends string>(props: ChoiceProps<Value>): VNode {
  const { label, value, options, nameOf = String, onChange } = props;
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value as Value)}
    >
      {options.map((option) => (
        <option key={option} value={option}>
          {nameOf(option)}
        </option>
      ))}
    </select>
  );
}

export function Segments<Value extends string>(props: ChoiceProps<Value>): VNode {
  const { label, value, options, nameOf = String, onChange } = props;
  return (
    <div class="segments" role="group" aria-label={label}>
      {options.map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
        >
          {nameOf(option)}
        </button>
      ))}
    </div>
  );
}

interface SectionProps {
  readonly title: string;
  readonly action?: ComponentChildren;
  readonly children: ComponentChildren;
}

export function Section({ title, action, children }: SectionProps): VNode {
  return (
    <section class="section" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {action}
      </header>
      {children}
    </section>
  );
}

export function Row({ name, children }: { name: string; children: ComponentChildren }): VNode {
  return (
    <div class="row">
      <span>{name}</span>
      {children}
    </div>
  );
}

/** Calls back with an element's size, at first and when that changes. */
export function useSize<Target extends Element>(
  onSize: (size: { width: number; height: number }) => void,
): { current: Target | null } {
  const target = useRef<Target>(null);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const { width, height } = entry!.contentRect;
      onSize({ width: Math.floor(width), height: Math.floor(height) });
    });
    observer.observe(target.current!);
    return () => observer.disconnect();
  }, []);
  return target;
}
