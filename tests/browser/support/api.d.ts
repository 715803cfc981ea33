/** What `learn` resolves to. */
interface Report {
  loss: number;
  baseline_loss: number;
  history: [seconds: number, loss: number][];
  parameters: Record<string, number>;
  standard_errors: Record<string, number>;
  held_out_loss: number | null;
  formulas: Record<string, string>;
  formula_loss: number | null;
  ambiguous: boolean;
}

/** What `gradient` resolves to. A method has either a value or a reason for giving none. */
interface Gradients {
  finite_difference: number;
  directions: number;
  methods: { method: string; value?: number; seconds?: number; bytes?: number; refused?: string }[];
}

/** What `status` resolves to. */
interface Status {
  title: string;
  time: number;
  end: number;
  exact: boolean;
  playing: boolean;
  parameters: Record<string, number>;
  failure: string | undefined;
  frames: number;
  timeline_bytes: number;
}

/** The page API. */
interface Lacuna {
  open(modelText: string): Promise<void>;
  set(name: string, value: number): Promise<void>;
  seek(t: number): Promise<void>;
  simulate(): Promise<{ seconds: number; csv: string }>;
  learn(request?: { data?: string; seed?: number }): Promise<Report>;
  gradient(request?: { of: string; wrt: string }): Promise<Gradients>;
  link(): Promise<string>;
  status(): Promise<Status>;
}

interface Window {
  lacuna: Lacuna;
}
