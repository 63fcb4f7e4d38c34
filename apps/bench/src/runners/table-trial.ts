// What the runners of a table are asked, and what they answer.

/** An entry of tables.json. Its rows are in NAME.train.csv.gz and NAME.test.csv.gz. */
export interface Listed {
  readonly name: string;
  readonly target: string;
  readonly task: "regression" | "classes";
}

export interface TableTrial extends Listed {
  readonly train: string;
  readonly test: string;
}

export interface TableReply {
  /** The RMSE, or 1 − ROC AUC for two classes, or else the share of wrong rows. */
  readonly error: number;
  /** Of CPU. Ours are the whole process's, and CatBoost's are its fit's alone. */
  readonly seconds: number;
  readonly kernel?: string;
}
