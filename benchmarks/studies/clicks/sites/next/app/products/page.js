import { Products } from "../../components/parts";
import content from "../../content.json";

export default function Page() {
  return (
    <>
      <h1>Products</h1>
      <Products slugs={content.products} />
    </>
  );
}
