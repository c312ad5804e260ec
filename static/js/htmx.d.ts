// The little of htmx that our scripts use.
interface HtmxContext {
  sourceElement: HTMLElement;
  sourceEvent?: Event;
  fetch?: typeof fetch;
  target: Element;
  status: string;
  text?: string;
  request: { method: string; body: FormData | URLSearchParams | null; keepalive?: boolean; signal: AbortSignal };
  response?: { status: number };
  hx?: { redirect?: string };
}

declare const htmx: {
  process(element: Element): void;
  ajax(method: string, url: string, options: { source: Element; target: Element | string; swap?: string; values?: object }): Promise<void>;
};
